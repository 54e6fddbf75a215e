"""Gitea."""

import contextlib
import time
from typing import Any
from urllib.parse import quote

from docsreview.forges.api import NotFoundError, RefusedError
from docsreview.forges.client import ForgeClient
from docsreview.forges.values import Person, Proposal, RemotePullRequest, RemoteRepository

_PAUSES_SECONDS = (0.5, 1, 2, 4)


class Gitea(ForgeClient):
    title = "Gitea"
    scopes = ("read:user", "write:repository", "read:issue", "read:organization")
    registration_page = "Settings → Applications → Manage OAuth2 Applications"
    issue_parameters = {"type": "issues"}
    organisation_name = "username"
    listing_parameters = {"limit": "50"}
    page_size = {"limit": "50"}
    token_page = "Settings → Applications → Generate New Token"

    def api_url(self) -> str:
        return f"{self.url}/api/v1"

    def parse_person(self, reply: Any) -> Person:
        login = reply["login"]
        return Person(str(reply["id"]), login, reply.get("full_name") or login, f"{login.lower()}@noreply.{self.host}")

    def parse_repository(self, reply: Any) -> RemoteRepository:
        repository = super().parse_repository(reply)
        # The repositories of an owner who is not public are hidden too, although Gitea does not call them private.
        is_hidden = reply["owner"].get("visibility", "public") != "public"
        return repository._replace(is_private=repository.is_private or is_hidden)

    def check_code_access(self, repository: str) -> None:
        # A team can be given a repository's issues or wiki without its code.
        self._api.send("GET", f"/repos/{quote(repository)}/languages")

    def file_url(self, repository: str, commit: str, quoted_path: str, line: int) -> str:
        return f"{self.url}/{quote(repository)}/src/commit/{commit}/{quoted_path}?display=source#L{line}"

    def proposal_fields(self, proposal: Proposal) -> dict[str, Any]:
        # To Gitea, a draft is a pull request with such a title.
        is_marked = proposal.title.upper().startswith(("WIP:", "[WIP]"))
        return {"title": f"WIP: {proposal.title}" if proposal.is_draft and not is_marked else proposal.title}

    def webhook_fields(self) -> dict[str, Any]:
        return {"type": "gitea"}

    def fork(self, repository: RemoteRepository, login: str) -> RemoteRepository:
        owner, _, name = repository.name.partition("/")
        with contextlib.suppress(NotFoundError):
            if (namesake := self.repository(f"{login}/{name}")).parent_id == repository.id:
                return namesake
        path = f"/repos/{quote(repository.name)}/forks"
        try:
            return self.write("POST", path, self.parse_repository, {})
        except RefusedError:
            # They have a fork under another name, or another repository under this one.
            forks = self._api.each(path, self.parse_repository, self.page_size)
            own = next((each for each in forks if each.name.casefold().startswith(f"{login.casefold()}/")), None)
            return own or self.write("POST", path, self.parse_repository, {"name": f"{owner}-{name}"[:100]})

    def find_pull_request(self, repository: str, proposal: Proposal) -> RemotePullRequest | None:
        # The list of pull requests silently ignores `head`.
        head = f"{proposal.fork}:{proposal.branch}" if proposal.fork else proposal.branch
        path = f"/repos/{quote(repository)}/pulls/{quote(proposal.base_branch, safe='')}/{quote(head)}"
        try:
            return self._api.call("GET", path, self.parse_pull_request)
        except NotFoundError:
            return None

    def open_pull_request(self, repository: str, proposal: Proposal) -> RemotePullRequest:
        # Gitea takes note of a push in the background, and answers 404 until it has.
        for pause in _PAUSES_SECONDS:
            try:
                return super().open_pull_request(repository, proposal)
            except NotFoundError:
                time.sleep(pause)
        return super().open_pull_request(repository, proposal)
