"""Gitea."""

import time
from typing import Any
from urllib.parse import quote

from docsreview.forges.api import NotFoundError
from docsreview.forges.client import ForgeClient
from docsreview.forges.values import Person, Proposal, RemotePullRequest, RemoteRepository

_PAUSES_SECONDS = (0.5, 1, 2, 4)


class Gitea(ForgeClient):
    title = "Gitea"
    scopes = ("read:user", "write:repository", "read:issue", "read:organization")
    registration_page = "Settings → Applications → Manage OAuth2 Applications"
    page_size = {"limit": "50"}
    issue_parameters = {"type": "issues"}
    organisation_name = "username"
    listing_parameters = {"limit": "50"}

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

    def file_url(self, repository: str, commit: str, quoted_path: str, line: int) -> str:
        return f"{self.url}/{quote(repository)}/src/commit/{commit}/{quoted_path}?display=source#L{line}"

    def find_pull_request(self, repository: str, branch: str, base_branch: str) -> RemotePullRequest | None:
        # The list of pull requests silently ignores `head`.
        path = f"/repos/{quote(repository)}/pulls/{quote(base_branch, safe='')}/{quote(branch)}"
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
