"""A finding's lines, and a patch, cut up for a page to show."""

import difflib
import re
from collections.abc import Sequence
from typing import NamedTuple

from docsreview.engine.text import decode, printable
from docsreview.models import Finding
from docsreview.services import writing

_MARGIN = 240
_ROW_LENGTH = 20
_HUNK = re.compile(r"@@ -(\d+)(?:,\d+)? \+(\d+)")


class Line(NamedTuple):
    style: str
    """"context", "removed", "added", "flagged" (wrong, with no fix known) or "gap"."""
    number: int | None
    before: str
    marked: str = ""
    after: str = ""


class FileDiff(NamedTuple):
    path: str
    lines: list[Line]


def snippet(finding: Finding, margin: int = _MARGIN) -> tuple[str, str]:
    """What stands before and after the finding on its line."""
    start = finding.column - 1
    before, after = finding.source_line[:start], finding.source_line[start + len(finding.text) :]
    before = before if len(before) <= margin else "…" + before[-margin:]
    return before, after if len(after) <= margin else after[:margin] + "…"


def excerpt(finding: Finding) -> list[Line]:
    if finding.is_hand_written:
        above, below = finding.lines_before, finding.lines_after
        written, wanted = ([*above, *lines, *below] for lines in writing.whole_lines(finding))
        return line_diff(written, wanted, finding.line - len(above))
    before, after = snippet(finding)
    new = finding.replacement
    first = finding.line - len(finding.lines_before)
    return [
        *(Line("context", number, text) for number, text in enumerate(finding.lines_before, first)),
        Line("flagged" if new is None else "removed", finding.line, before, finding.text, after),
        *([] if new is None else [Line("added", finding.line, before, new, after)]),
        *(Line("context", number, text) for number, text in enumerate(finding.lines_after, finding.line + 1)),
    ]


def dedented(lines: list[Line]) -> list[Line]:
    """Without the indentation that all share, which would only make them wrap."""
    written = [line.before for line in lines if (line.before + line.marked + line.after).strip()]
    indents = [text.removesuffix(text.lstrip()) for text in written]
    margin = min((_shared_length(indents[0], indent) for indent in indents), default=0)
    return [line._replace(before=line.before[margin:]) for line in lines]


def line_diff(old: list[str], new: list[str], first: int = 1) -> list[Line]:
    """The changed lines with three either side. `first` is the number of the first line of both."""
    # A long file has little that changed, and difflib is slow.
    skipped = max(0, _shared_length(old, new) - 3)
    old, new, first = old[skipped:], new[skipped:], first + skipped
    tail = max(0, _shared_length(old[::-1], new[::-1]) - 6)
    lines: list[Line] = []
    for hunk in difflib.SequenceMatcher(None, old[: len(old) - tail], new[: len(new) - tail]).get_grouped_opcodes():
        lines += [Line("gap", None, "")] if lines else []
        for tag, old_start, old_end, new_start, new_end in hunk:
            removed = [Line("removed", first + row, old[row]) for row in range(old_start, old_end) if tag != "equal"]
            style = "context" if tag == "equal" else "added"
            change = removed + [Line(style, first + row, new[row]) for row in range(new_start, new_end)]
            _mark_changed_words(change)
            lines += change
    return lines


def shortened(text: str, other: str | None) -> str:
    """Drops most of a long start that both share, so that a narrow row shows where they differ."""
    shared = _shared_length(text, other or "")
    if max(len(text), len(other or "")) <= _ROW_LENGTH or shared < 9:
        return text
    return "…" + text[shared - 5 :]


def file_diffs(patch: bytes) -> list[FileDiff]:
    diffs: list[FileDiff] = []
    old = new = 0
    for row in printable(decode(patch).text).split("\n"):
        if row.startswith("diff --git "):
            names = row.removeprefix("diff --git ")
            diffs.append(FileDiff(_unquoted(names[: len(names) // 2]).removeprefix("a/"), []))
            old = new = 0
        elif hunk := _HUNK.match(row):
            old, new = int(hunk[1]), int(hunk[2])
            if diffs[-1].lines:
                diffs[-1].lines.append(Line("gap", None, ""))
        elif old and (style := {" ": "context", "-": "removed", "+": "added"}.get(row[:1])):
            diffs[-1].lines.append(Line(style, old if style == "removed" else new, row[1:].rstrip("\r")))
            old, new = old + (style != "added"), new + (style != "removed")
    for diff in diffs:
        _mark_changed_words(diff.lines)
    return diffs


def _unquoted(name: str) -> str:
    """git writes an unusual file name as a C string."""
    if not name.startswith('"'):
        return name
    return name[1:-1].encode().decode("unicode_escape").encode("latin-1").decode(errors="replace")


def _mark_changed_words(lines: list[Line]) -> None:
    removed, added = ([at for at, line in enumerate(lines) if line.style == style] for style in ("removed", "added"))
    if len(removed) != len(added):
        return
    for pair in zip(removed, added, strict=True):
        old, new = (re.findall(r"\w+|\W", lines[at].before) for at in pair)
        start = _shared_length(old, new)
        end = _shared_length(old[start:][::-1], new[start:][::-1])
        for at, words in zip(pair, (old, new), strict=True):
            pieces = words[:start], words[start : len(words) - end], words[len(words) - end :]
            lines[at] = Line(lines[at].style, lines[at].number, *map("".join, pieces))


def _shared_length(one: Sequence[str], other: Sequence[str]) -> int:
    return next((at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
