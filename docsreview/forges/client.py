"""What we ask of a forge. Gitea copied GitHub's API, so what they share is here; another forge overrides it."""

import base64
from abc import ABC, abstractmethod
from typing import Any, ClassVar
from urllib.parse import quote, urlsplit

from docsreview.forges.api import Api, RefusedError, TokenRefusedError
from docsreview.forges.community import Community
from docsreview.forges.values import Grant, Person, Proposal, RemotePullRequest, RemoteRepository, RepositoryPage


class ForgeClient(Community, ABC):
    title: ClassVar[str]
    default_url: ClassVar[str] = ""
    scopes: ClassVar[tuple[str, ...]]
    registration_page: ClassVar[str]
    """Where in the forge's own menus an OAuth application is registered."""
    api_headers: ClassVar[dict[str, str]] = {"Accept": "application/json"}
    listing_parameters: ClassVar[dict[str, str]]
    authorize_path = "/login/oauth/authorize"
    token_path = "/login/oauth/access_token"

    def __init__(self, url: str, token: str = "") -> None:
        self.url = url
        self.host = urlsplit(url).hostname or ""
        self._token = token
        self._api = Api(self.api_url(), {**self.api_headers, "Authorization": f"Bearer {token}"})

    @abstractmethod
    def api_url(self) -> str: ...

    @abstractmethod
    def parse_person(self, reply: Any) -> Person: ...

    @abstractmethod
    def file_url(self, repository: str, commit: str, quoted_path: str, line: int) -> str:
        """The page that shows a line of a file's source."""

    @abstractmethod
    def find_pull_request(self, repository: str, branch: str, base_branch: str) -> RemotePullRequest | None:
        """The pull request from that branch, whether open, merged or closed."""

    def clone_url(self, repository: str) -> str:
        # Built here and not taken from a reply, so that a token cannot be led to another host.
        return f"{self.url}/{quote(repository)}.git"

    def git_authorization(self) -> str:
        return "Basic " + base64.b64encode(f"x-access-token:{self._token}".encode()).decode()

    def person(self) -> Person:
        return self._api.call("GET", "/user", self.parse_person)

    def repositories(self, page: int) -> RepositoryPage:
        """The person's own repositories, and those of their teams, from page 1."""
        response = self._api.send("GET", "/user/repos", params={**self.listing_parameters, "page": page})
        found = self._api.read(response, lambda reply: [self.parse_repository(each) for each in reply])
        return RepositoryPage(found, "next" in response.links)

    def repository(self, name: str) -> RemoteRepository:
        return self._api.call("GET", f"/repos/{quote(name)}", self.parse_repository)

    def open_pull_request(self, repository: str, proposal: Proposal) -> RemotePullRequest:
        """Safe to repeat: the pull request that already exists is returned."""
        fields = {"head": proposal.branch, "base": proposal.base_branch, "title": proposal.title, "body": proposal.body}
        try:
            return self._api.call("POST", f"/repos/{quote(repository)}/pulls", self.parse_pull_request, json=fields)
        except RefusedError:
            if existing := self.find_pull_request(repository, proposal.branch, proposal.base_branch):
                return existing
            raise

    def refresh(self, client_id: str, client_secret: str, refresh_token: str) -> Grant:
        fields = {
            "grant_type": "refresh_token",
            "client_id": client_id,
            "client_secret": client_secret,
            "refresh_token": refresh_token,
        }
        site = Api(self.url, {"Accept": "application/json"})
        try:
            # GitHub reports a refused refresh with status 200.
            grant = site.call("POST", self.token_path, lambda r: None if "error" in r else Grant.parse(r), data=fields)
        except RefusedError:
            grant = None
        if grant is None:
            raise TokenRefusedError(f"{self.host} would not renew the token. Reconnect your account, then try again.")
        return grant

    def parse_repository(self, reply: Any) -> RemoteRepository:
        return RemoteRepository(
            id=str(reply["id"]),
            name=reply["full_name"],
            description=reply.get("description") or "",
            is_private=bool(reply["private"]),
            is_archived=bool(reply.get("archived")),
            can_push=bool((reply.get("permissions") or {}).get("push")),
        )

    def parse_pull_request(self, reply: Any) -> RemotePullRequest:
        if urlsplit(reply["html_url"]).scheme not in ("http", "https"):
            raise ValueError("not a web address")
        return RemotePullRequest(int(reply["number"]), reply["html_url"])
