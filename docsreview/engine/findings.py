"""What a check gives back."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

Kind = Literal["link", "typo", "identifier"]
Confidence = Literal["sure", "likely"]
Place = Literal["page", "comment", "docstring", "message", "annotation"]

# A change in these places can alter what the program does, so it is never `sure`.
BEHAVIOURAL_PLACES = frozenset({"message", "annotation"})


class Evidence(NamedTuple):
    """One fact that supports a finding, such as the real definition of a name."""

    label: str
    text: str = ""
    path: str | None = None
    line: int | None = None


class Finding(NamedTuple):
    kind: Kind
    rule: str
    path: str
    line: int
    column: int
    text: str
    """The wrong text as it stands on that line."""
    fix: str | None
    """What replaces `text`, already escaped for its place. An empty string deletes it."""
    confidence: Confidence
    message: str
    cause: str
    """Equal for the findings of one rule that are one decision: the same misspelling, the same moved file."""
    place: Place
    candidates: tuple[str, ...] = ()
    """Other replacements than `fix`, best first."""
    evidence: tuple[Evidence, ...] = ()

    def as_json(self) -> dict[str, Any]:
        return {
            **self._asdict(),
            "candidates": list(self.candidates),
            "evidence": [item._asdict() for item in self.evidence],
        }


class Notice(NamedTuple):
    """A file that was not checked, or only in part."""

    path: str
    reason: str
    """Names the cause and the next step."""


class WebLink(NamedTuple):
    """A link that only the network can judge."""

    path: str
    line: int
    column: int
    text: str
    place: Place
    url: str
    """`text` without the escapes of its markup."""
    rules: Sequence[str]
    """Those that may report it: no setting or marker silences them here."""


class Unverified(NamedTuple):
    """A link that was probed, and is neither known to work nor known to be broken."""

    path: str
    line: int
    column: int
    url: str
    reason: str


class Report(NamedTuple):
    findings: list[Finding]
    skipped: list[Notice]
    rules: list[str]
    """The rules that ran to their end."""
    files: int
    """How many files were read."""
    web_links: Sequence[WebLink] = ()
    """Only when they were asked for."""
    unverified: Sequence[Unverified] = ()
    """Only after probing."""


class CheckError(Exception):
    """The check cannot run. The message names the cause and the next step."""
