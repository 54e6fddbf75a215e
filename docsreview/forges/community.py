"""What a forge knows beyond a repository's code: its issues, and its organisations."""

from collections.abc import Callable
from itertools import islice
from typing import Any, ClassVar, TypeVar
from urllib.parse import quote, urlsplit

from docsreview.engine.text import printable
from docsreview.forges.api import Api
from docsreview.forges.values import Organisation, RemoteIssue

T = TypeVar("T")
MAX_ISSUES_OF_A_LABEL = 300
_MAX_ORGANISATIONS = 5000


class Community:
    """A part of `ForgeClient`. The defaults are GitHub's."""

    page_size: ClassVar[dict[str, str]] = {"per_page": "100"}
    issue_parameters: ClassVar[dict[str, str]] = {}
    organisation_name: ClassVar[str] = "login"
    _api: Api

    def issues(self, repository: str, label: str) -> list[RemoteIssue]:
        """The newest open ones with that label."""

        def parse(reply: Any) -> RemoteIssue | None:
            # GitHub lists pull requests too, and Gitea lists everything for a label that it does not know.
            if reply.get("pull_request") or label.lower() not in (each["name"].lower() for each in reply["labels"]):
                return None
            if urlsplit(reply["html_url"]).scheme not in ("http", "https"):
                raise ValueError("not a web address")
            title, body = printable(reply["title"]), printable(reply.get("body") or "")
            return RemoteIssue(int(reply["number"]), title, body, reply["html_url"])

        query = {**self.issue_parameters, "state": "open", "labels": label}
        return self._listed(f"/repos/{quote(repository)}/issues", query, parse, MAX_ISSUES_OF_A_LABEL)

    def organisation(self, name: str) -> Organisation:
        return self._api.call("GET", f"/orgs/{quote(name, safe='')}", self._parse_organisation)

    def own_organisations(self) -> list[Organisation]:
        return self._listed("/user/orgs", {}, self._parse_organisation, _MAX_ORGANISATIONS)

    def _parse_organisation(self, reply: Any) -> Organisation:
        return Organisation(str(reply["id"]), reply[self.organisation_name])

    def _listed(self, path: str, query: dict[str, str], parse: Callable[[Any], T | None], limit: int) -> list[T]:
        listed = islice(self._api.each(path, parse, {**query, **self.page_size}), limit)
        return [each for each in listed if each is not None]
