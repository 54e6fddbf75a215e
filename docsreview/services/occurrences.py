"""Where else the text of a run-time message stands: a test may expect it, and a translation is keyed by it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from docsreview.git.commits import lines_with
from docsreview.models import Finding, Repository
from docsreview.services import changes, sources

MAX_SHOWN = 8
_TRANSLATION = re.compile(
    r"\.(?:pot?|xli?ff?|strings|arb|resx|ftl)$|(?:^|/)(?:locales?|i18n|l10n|translations?)/", re.I
)
_TEST = re.compile(r"test|spec|\.snap$|golden|expected", re.IGNORECASE)


class Occurrence(NamedTuple):
    role: str
    """"test", "translation" or nothing."""
    path: str
    line: int
    text: str


class Occurrences(NamedTuple):
    shown: list[Occurrence]
    more: int


def _phrases(finding: Finding) -> list[str]:
    """A test often expects only a part of a message, so the wrong text is sought with each of its neighbours."""
    start = finding.column - 1
    before = re.search(r"(?<![\\%\w])\w+[ ,]+$", finding.source_line[max(0, start - 60) : start])
    after = re.match(r"[ ,]+\w+", finding.source_line[start + len(finding.text) :])
    phrases = [*([before[0] + finding.text] if before else []), *([finding.text + after[0]] if after else [])]
    # A word that is no word is telling by itself.
    return [finding.text] if finding.rule == "misspelling" or not phrases else phrases


def _occurrence(path: str, line: int, text: str, phrase: str) -> Occurrence:
    role = "translation" if _TRANSLATION.search(path) else "test" if _TEST.search(path) else ""
    start = max(0, text.find(phrase) - 100)
    return Occurrence(role, path, line, text[start : start + 240].strip())


def of(repository: Repository, findings: Sequence[Finding]) -> dict[int, Occurrences]:
    """For each of these findings that is in a message. Tests and translations come first."""
    phrases = {finding: _phrases(finding) for finding in findings if finding.place == "message"}
    if not phrases:
        return {}
    commit, wanted = changes.scanned_head(repository).commit, {each for some in phrases.values() for each in some}
    lines = lines_with(sources.clone_of(repository).git_dir, commit, wanted)
    by_phrase = {}
    for phrase in wanted:
        whole = re.compile(rf"(?:(?<!\w)|(?<=\\[nt])){re.escape(phrase)}(?!\w)")
        by_phrase[phrase] = [
            _occurrence(*each, phrase) for each in lines if phrase in each[2] and whole.search(each[2])
        ]
    result = {}
    for finding, own in phrases.items():
        found = {(each.path, each.line): each for phrase in own for each in by_phrase[phrase]}
        found.pop((finding.path, finding.line), None)
        ordered = sorted(found.values(), key=lambda each: (not each.role, each.path, each.line))
        result[finding.pk] = Occurrences(ordered[:MAX_SHOWN], max(0, len(ordered) - MAX_SHOWN))
    return result
