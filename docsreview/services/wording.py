"""The words of a commit and its pull request. Text from the repository stays inert in both."""

import re
import textwrap
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import islice

from docsreview.git.commits import Author
from docsreview.models import Finding
from docsreview.services import pull_request_template
from docsreview.services.habits import Habits

# GitHub's limit is 65,536 characters. What is left over is room for fixes that join later.
MAX_BODY_LENGTH = 60_000
MAX_TITLE_LENGTH = 200
_MAX_TEMPLATE_LENGTH = 30_000
# A maintainer reads the diff; the list only has to say what kind of thing is in it.
_MAX_ENTRIES = 50
_MAX_LIST_LENGTH = 20_000
_MAX_ISSUES = 100
_MAX_PLACES = 3
_MAX_QUOTE_LENGTH = 120
_SUBJECT_LENGTH = 72
_NOUNS = {"link": "broken link", "identifier": "wrong name", "typo": "typo"}
_PASSAGE = "passage"


def noun_of(finding: Finding) -> str:
    """What a batch is split by."""
    return _NOUNS.get(finding.kind, _PASSAGE)


def _listed(phrases: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(phrases[:-1]), phrases[-1]]))


def _nouns(findings: list[Finding]) -> list[tuple[str, int]]:
    return sorted(Counter(map(noun_of, findings)).most_common(), key=lambda item: item[0] == _PASSAGE)


def title(findings: list[Finding], habits: Habits) -> str:
    faults = [f"a {noun}" if count == 1 else f"{noun}s" for noun, count in _nouns(findings) if noun != _PASSAGE]
    places = {finding.place for finding in findings}
    where = "messages" if places == {"message"} else "comments" if places == {"comment"} else "the documentation"
    if not faults:
        text = "Improve the wording" if habits.title_prefix else "Improve the documentation"
    elif len(faults) < len(_nouns(findings)):
        text = f"Fix {_listed(faults)}, and improve the wording"
    else:
        text = f"Fix {_listed(faults)}"
        is_said = habits.title_prefix and where == "the documentation"
        text += "" if is_said or len(f"{habits.title_prefix}{text} in {where}") > _SUBJECT_LENGTH else f" in {where}"
    return habits.title_prefix + (text[0].lower() + text[1:] if habits.is_lower_case else text)


def _summary(findings: list[Finding]) -> str:
    counted = {noun: f"{count:,} {noun}{'s' * (count != 1)}" for noun, count in _nouns(findings)}
    passages = counted.pop(_PASSAGE, "")
    deeds = [f"corrects {_listed(list(counted.values()))}"] if counted else []
    deeds += [f"rewrites {passages}"] if passages else []
    files = len({edit["path"] for finding in findings for edit in finding.edits})
    return f"{', and '.join(deeds)} in {files:,} file{'s' * (files != 1)}.".capitalize()


def commit_message(subject: str, findings: list[Finding], signer: Author | None) -> str:
    # It quotes nothing: a commit message has no way to keep "fixes #1" or "@name" from taking effect.
    paragraphs = [subject, textwrap.fill(_summary(findings), _SUBJECT_LENGTH)]
    return "\n\n".join([*paragraphs, *([f"Signed-off-by: {signer}"] if signer else [])]) + "\n"


def code_span(text: str) -> str:
    """Inside a code span, a forge notifies nobody, closes nothing and renders no markup."""
    text = "".join(character if character.isprintable() else " " for character in text)
    if len(text) > _MAX_QUOTE_LENGTH:
        text = text[: _MAX_QUOTE_LENGTH - 1] + "…"
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    padding = " " if "`" in text else ""
    return f"{fence}{padding}{text or ' '}{padding}{fence}"


def _entries(findings: list[Finding]) -> Iterator[tuple[str, int]]:
    """A line for each change, the widest first, with how many fixes it stands for."""
    groups: dict[tuple[str, str | None], list[Finding]] = defaultdict(list)
    for finding in findings:
        is_passage = noun_of(finding) == _PASSAGE
        groups[(finding.path, None) if is_passage else (finding.text, finding.replacement or "")].append(finding)
    for (old, new), alike in sorted(groups.items(), key=lambda item: -len(item[1])):
        paths = list(dict.fromkeys(finding.path for finding in alike))
        more = [f"{len(paths) - _MAX_PLACES} more"] if len(paths) > _MAX_PLACES else []
        places = _listed([*map(code_span, paths[:_MAX_PLACES]), *more])
        change = "New text" if new is None else f"{code_span(old)} → {code_span(new) if new else 'removed'}"
        yield f"- {change} in {places}", len(alike)


def fix_list(findings: list[Finding], *, has_relinked: bool = False) -> str:
    nouns = [noun for noun, _ in _nouns(findings)]
    lines = [_summary(findings) + " Links to a changed heading are updated with it." * has_relinked]
    for noun in nouns:
        lines += ["", f"**{noun.capitalize()}s**", ""] if len(nouns) > 1 else [""]
        alike = [finding for finding in findings if noun_of(finding) == noun]
        room, unlisted = _MAX_LIST_LENGTH // len(nouns), len(alike)
        for line, count in islice(_entries(alike), _MAX_ENTRIES // len(nouns)):
            if (room := room - len(line) - 1) >= 0:
                lines.append(line)
                unlisted -= count
        lines += [f"- {unlisted:,} more, which the diff shows"] if unlisted else []
    issues = sorted({finding.issue_number for finding in findings if finding.issue_number})[:_MAX_ISSUES]
    # Each needs a keyword of its own to be closed.
    return "\n".join([*lines, *([""] if issues else []), *(f"Fixes #{number}" for number in issues)])


def body(listed: str, habits: Habits) -> str:
    template = pull_request_template.inert(habits.template[: _MAX_TEMPLATE_LENGTH + 1])
    # Half a template would look like an answer to the rest.
    is_too_long = max(len(template), len(habits.template)) > _MAX_TEMPLATE_LENGTH
    return listed if is_too_long else pull_request_template.filled(template, listed)


def with_new_list(text: str, old_list: str, new_list: str) -> str:
    """What a person wrote stays. If they rewrote the list itself, only the issues that it closes are kept true."""
    if old_list and old_list in text:
        return text.replace(old_list, new_list, 1)
    old, new = (re.findall(r"^Fixes #\d+$", each, re.MULTILINE) for each in (old_list, new_list))
    kept = [line for line in text.split("\n") if line not in old or line in new]
    added = [line for line in new if line not in old and line not in kept]
    return "\n".join([*kept, *([""] if added else []), *added])
