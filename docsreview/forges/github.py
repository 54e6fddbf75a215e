"""GitHub, and GitHub Enterprise."""

from typing import Any
from urllib.parse import quote

from docsreview.forges.client import ForgeClient
from docsreview.forges.values import Person, RemotePullRequest


class GitHub(ForgeClient):
    title = "GitHub"
    default_url = "https://github.com"
    scopes = ("read:user", "repo", "read:org")
    registration_page = "Settings → Developer settings → OAuth Apps → New OAuth App"
    api_headers = {"Accept": "application/vnd.github+json", "X-GitHub-Api-Version": "2022-11-28"}
    listing_parameters = {"per_page": "100", "sort": "pushed"}

    def api_url(self) -> str:
        if self.host == "github.com" or self.host.endswith(".ghe.com"):
            return f"https://api.{self.host}"
        return f"{self.url}/api/v3"

    def parse_person(self, reply: Any) -> Person:
        number, login = int(reply["id"]), reply["login"]
        return Person(str(number), login, reply.get("name") or login, f"{number}+{login}@users.noreply.{self.host}")

    def file_url(self, repository: str, commit: str, quoted_path: str, line: int) -> str:
        return f"{self.url}/{quote(repository)}/blob/{commit}/{quoted_path}?plain=1#L{line}"

    def find_pull_request(self, repository: str, branch: str, base_branch: str) -> RemotePullRequest | None:
        # Without the owner, GitHub ignores `head` and lists every pull request.
        query = {"head": f"{repository.partition('/')[0]}:{branch}", "state": "all"}
        path = f"/repos/{quote(repository)}/pulls"
        return self._api.call(
            "GET", path, lambda found: self.parse_pull_request(found[0]) if found else None, params=query
        )
