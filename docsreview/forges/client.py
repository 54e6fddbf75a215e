"""What we ask of a forge. Gitea copied GitHub's API, so what they share is here; another forge overrides it."""

import base64
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any, ClassVar, TypeVar
from urllib.parse import quote, urlsplit

from docsreview.forges.api import Api, RefusedError, TokenRefusedError
from docsreview.forges.community import Community
from docsreview.forges.deliveries import Deliveries
from docsreview.forges.values import Grant, Person, Proposal, RemotePullRequest, RemoteRepository, RepositoryPage

T = TypeVar("T")


class ForgeClient(Community, Deliveries, ABC):
    title: ClassVar[str]
    default_url: ClassVar[str] = ""
    scopes: ClassVar[tuple[str, ...]]
    registration_page: ClassVar[str]
    """Where in the forge's own menus an OAuth application is registered."""
    api_headers: ClassVar[dict[str, str]] = {"Accept": "application/json"}
    listing_parameters: ClassVar[dict[str, str]]
    token_page: ClassVar[str]
    """Where in the forge's menus a personal access token is made, and with what rights."""
    webhook_events: ClassVar[tuple[str, ...]] = ("push", "pull_request")
    max_body_length: ClassVar[int] = 65_536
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
    def find_pull_request(self, repository: str, proposal: Proposal) -> RemotePullRequest | None:
        """The pull request from that branch, whether open, merged or closed."""

    @abstractmethod
    def proposal_fields(self, proposal: Proposal) -> dict[str, Any]:
        """What asks for its title and its draft state."""

    @abstractmethod
    def fork(self, repository: RemoteRepository, login: str) -> RemoteRepository:
        """The person's fork, which is made if they have none. It may take minutes before git can reach it."""

    @abstractmethod
    def webhook_fields(self) -> dict[str, Any]:
        """What asks for a webhook of the forge's own kind."""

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

    def repository_numbered(self, remote_id: str) -> RemoteRepository:
        """Whatever it is called now. GitHub's schema omits this address, though its own redirects lead there."""
        return self._api.call("GET", f"/repositories/{quote(remote_id, safe='')}", self.parse_repository)

    def check_code_access(self, repository: str) -> None:
        """Raises unless the person may read the code of a repository that they can see."""

    def write(self, method: str, path: str, parse: Callable[[Any], T], fields: dict[str, Any]) -> T:
        return self._api.call(method, path, parse, json=fields)

    def open_pull_request(self, repository: str, proposal: Proposal) -> RemotePullRequest:
        """Safe to repeat: the pull request that already exists is returned."""
        fields = {"head": proposal.head, "base": proposal.base_branch, "body": proposal.body}
        try:
            path = f"/repos/{quote(repository)}/pulls"
            return self.write("POST", path, self.parse_pull_request, fields | self.proposal_fields(proposal))
        except RefusedError:
            if existing := self.find_pull_request(repository, proposal):
                return existing
            raise

    def pull_request(self, repository: str, number: int) -> RemotePullRequest:
        return self._api.call("GET", f"/repos/{quote(repository)}/pulls/{number}", self.parse_pull_request)

    def reword_pull_request(self, repository: str, number: int, title: str, body: str) -> RemotePullRequest:
        path = f"/repos/{quote(repository)}/pulls/{number}"
        return self.write("PATCH", path, self.parse_pull_request, {"title": title, "body": body})

    def catch_up(self, fork: RemoteRepository, branch: str) -> None:
        """Bring a fork's branch up to date with the repository that it is a fork of."""
        self.write("POST", f"/repos/{quote(fork.name)}/merge-upstream", dict, {"branch": branch})

    def set_webhook(self, repository: str, address: str, secret: str | None) -> None:
        """Replaces any webhook to that address. Without a secret, it only removes them."""
        path = f"/repos/{quote(repository)}/hooks"
        hooks = list(self._api.each(path, lambda hook: (int(hook["id"]), hook["config"].get("url")), self.page_size))
        for number in (number for number, url in hooks if url == address):
            self._api.send("DELETE", f"{path}/{number}")
        if secret:
            config = {"url": address, "content_type": "json", "secret": secret}
            fields = {"active": True, "events": list(self.webhook_events), "config": config}
            self.write("POST", path, dict, fields | self.webhook_fields())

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
            parent_id=str((reply.get("parent") or {}).get("id", "")),
            default_branch=reply.get("default_branch") or "",
        )

    def parse_pull_request(self, reply: Any) -> RemotePullRequest:
        if urlsplit(reply["html_url"]).scheme not in ("http", "https"):
            raise ValueError("not a web address")
        is_merged = reply.get("merged") or reply.get("merged_at")
        return RemotePullRequest(
            number=int(reply["number"]),
            url=reply["html_url"],
            state="merged" if is_merged else "open" if reply["state"] == "open" else "closed",
            title=reply["title"],
            body=(reply.get("body") or "").replace("\r\n", "\n"),
        )
