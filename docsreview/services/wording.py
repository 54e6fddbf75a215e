"""The words of a commit and its pull request. Text from the repository stays inert in both."""

import re
from collections import Counter, defaultdict

from docsreview.models import Finding

# GitHub's limit is 65,536 characters.
MAX_BODY_LENGTH = 60_000
_MAX_PLACES = 5
_MAX_QUOTE_LENGTH = 200
_NOUNS = {"link": "broken link", "identifier": "wrong name", "typo": "typo"}


def _kinds(findings: list[Finding]) -> list[tuple[str, int]]:
    return Counter(finding.kind for finding in findings).most_common()


def _listed(phrases: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))


def title(findings: list[Finding]) -> str:
    nouns = [(_NOUNS.get(kind, "fault"), count) for kind, count in _kinds(findings)]
    return f"Fix {_listed([f'a {noun}' if count == 1 else f'{noun}s' for noun, count in nouns])} in the documentation"


def _summary(findings: list[Finding]) -> str:
    counted = [f"{count} {_NOUNS.get(kind, 'fault')}{'s' * (count != 1)}" for kind, count in _kinds(findings)]
    files = len({edit["path"] for finding in findings for edit in finding.edits})
    return f"Corrects {_listed(counted)} in {files} file{'s' * (files != 1)}."


def commit_message(findings: list[Finding]) -> str:
    # It quotes nothing: a commit message has no way to keep "fixes #1" or "@name" from taking effect.
    return f"{title(findings)}\n\n{_summary(findings)}\n"


def code_span(text: str) -> str:
    """Inside a code span, a forge notifies nobody, closes nothing and renders no markup."""
    text = "".join(character if character.isprintable() else " " for character in text)
    if len(text) > _MAX_QUOTE_LENGTH:
        text = text[: _MAX_QUOTE_LENGTH - 1] + "…"
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{text or ' '}{padding}{fence}"


def body(findings: list[Finding]) -> str:
    groups: dict[str, dict[tuple[str, str | None], list[Finding]]] = defaultdict(lambda: defaultdict(list))
    for finding in findings:
        groups[finding.kind][finding.text, finding.replacement].append(finding)

    lines, length, listed = [_summary(findings)], 0, 0
    for kind, _ in _kinds(findings):
        heading = ["", f"**{_NOUNS.get(kind, 'fault').capitalize()}s**", ""]
        for (old, new), alike in groups[kind].items():
            places = [code_span(f"{finding.path}:{finding.line}") for finding in alike[:_MAX_PLACES]]
            if len(alike) > _MAX_PLACES:
                places.append(f"{len(alike) - _MAX_PLACES} more")
            line = f"- {code_span(old)} → {code_span(new) if new else 'removed'} in {_listed(places)}"
            length += len(line) + 1
            if length > MAX_BODY_LENGTH:
                return "\n".join([*lines, "", f"The diff has {len(findings) - listed} more."])
            lines += [*heading, line]
            heading, listed = [], listed + len(alike)
    return "\n".join(lines)
