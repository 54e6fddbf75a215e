"""GitHub, and GitHub Enterprise."""

import threading
import time
from collections.abc import Callable
from typing import Any, ClassVar
from urllib.parse import quote

from docsreview.forges.client import ForgeClient, T
from docsreview.forges.values import Person, Proposal, RemotePullRequest, RemoteRepository


class GitHub(ForgeClient):
    title = "GitHub"
    default_url = "https://github.com"
    scopes = ("read:user", "repo", "read:org")
    registration_page = "Settings → Developer settings → OAuth Apps → New OAuth App"
    api_headers = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}
    listing_parameters = {"per_page": "100", "sort": "pushed"}
    token_page = "Settings → Developer settings → Personal access tokens → Tokens (classic)"
    seconds_between_writes: ClassVar[float] = 1
    _turns: ClassVar[dict[int, float]] = {}
    """When each token may next write."""
    _turns_lock = threading.Lock()

    def api_url(self) -> str:
        if self.host == "github.com" or self.host.endswith(".ghe.com"):
            return f"https://api.{self.host}"
        return f"{self.url}/api/v3"

    def parse_person(self, reply: Any) -> Person:
        number, login = int(reply["id"]), reply["login"]
        return Person(str(number), login, reply.get("name") or login, f"{number}+{login}@users.noreply.{self.host}")

    def parse_repository(self, reply: Any) -> RemoteRepository:
        # Gitea has this field too, but counts files in LFS, which are never fetched.
        return super().parse_repository(reply)._replace(size=int(reply.get("size") or 0) * 1024)

    def file_url(self, repository: str, commit: str, quoted_path: str, line: int) -> str:
        return f"{self.url}/{quote(repository)}/blob/{commit}/{quoted_path}?plain=1#L{line}"

    def write(self, method: str, path: str, parse: Callable[[Any], T], fields: dict[str, Any]) -> T:
        # GitHub asks for a pause between one person's writes, and limits those who leave none.
        with self._turns_lock:
            turn = max(time.monotonic(), self._turns.get(hash(self._token), 0))
            self._turns[hash(self._token)] = turn + self.seconds_between_writes
        time.sleep(max(0, turn - time.monotonic()))
        return super().write(method, path, parse, fields)

    def proposal_fields(self, proposal: Proposal) -> dict[str, Any]:
        return {"title": proposal.title, "draft": proposal.is_draft, "maintainer_can_modify": bool(proposal.fork)}

    def webhook_fields(self) -> dict[str, Any]:
        return {"name": "web"}

    def fork(self, repository: RemoteRepository, login: str) -> RemoteRepository:
        # It answers with the fork that the person has already, whatever its name.
        return self.write("POST", f"/repos/{quote(repository.name)}/forks", self.parse_repository, {})

    def find_pull_request(self, repository: str, proposal: Proposal) -> RemotePullRequest | None:
        # Without the owner, GitHub ignores `head` and lists every pull request.
        query = {"head": proposal._replace(fork=proposal.fork or repository).head, "state": "all"}
        path = f"/repos/{quote(repository)}/pulls"
        return self._api.call(
            "GET", path, lambda found: self.parse_pull_request(found[0]) if found else None, params=query
        )
