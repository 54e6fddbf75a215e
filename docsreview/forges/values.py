"""What forges tell us, in one shape for all of them."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, Self


class Person(NamedTuple):
    id: str
    login: str
    name: str
    commit_email: str


class RemoteRepository(NamedTuple):
    id: str
    name: str
    """With its owner, as owner/name."""
    description: str
    is_private: bool
    is_archived: bool
    can_push: bool
    parent_id: str = ""
    """The repository that it is a fork of."""
    default_branch: str = ""
    size: int = 0
    """Of its git objects, in bytes, if the forge tells."""


class RepositoryPage(NamedTuple):
    repositories: list[RemoteRepository]
    has_more: bool


class RemotePullRequest(NamedTuple):
    number: int
    url: str
    state: Literal["open", "merged", "closed"]
    title: str
    body: str


class RemoteIssue(NamedTuple):
    number: int
    title: str
    body: str
    url: str


class Organisation(NamedTuple):
    id: str
    name: str


class Proposal(NamedTuple):
    branch: str
    base_branch: str
    title: str
    body: str
    is_draft: bool = False
    fork: str = ""
    """The repository that holds the branch, as owner/name, if it is another."""

    @property
    def head(self) -> str:
        return f"{self.fork.partition('/')[0]}:{self.branch}" if self.fork else self.branch


@dataclass(frozen=True)
class Grant:
    """The answer of an OAuth token endpoint."""

    access_token: str = field(repr=False)
    refresh_token: str = field(repr=False)
    lifetime_seconds: int | None

    @classmethod
    def parse(cls, reply: dict[str, Any]) -> Self:
        return cls(reply["access_token"], reply.get("refresh_token") or "", int(reply.get("expires_in") or 0) or None)
