"""Applying edits to a file so that every other byte survives."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cached_property
from itertools import accumulate
from operator import add
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from docsreview.engine.text import LINE_END, UNDECODED, decode, encode, printable

# How many lines from a moved line one of its old neighbours must still be.
_REACH = 10


class Edit(NamedTuple):
    line: int
    column: int
    old: str
    new: str
    """Both `old` and `new` may span lines, written with plain line feeds."""
    source_line: str | None = None
    """The whole line as its reviewer saw it, through `printable`. It finds the edit again when lines have moved."""
    lines_before: tuple[str, ...] = ()
    lines_after: tuple[str, ...] = ()
    """Its neighbours at the time, which tell it from other lines that read the same."""


class Splice(NamedTuple):
    """The characters of a text that change."""

    start: int
    end: int
    new: str


class Placed(NamedTuple):
    edit: Edit
    line: int
    """Where it was found."""
    splice: Splice


class Edited(NamedTuple):
    data: bytes
    placed: list[Placed]
    """In the file's order."""
    left_out: list[tuple[Edit, str]]
    """Each edit that was not made, with the reason."""

    @property
    def applied(self) -> list[Edit]:
        return [each.edit for each in self.placed]


class _LeftOutError(Exception):
    pass


class Lines:
    """A text's lines. Rows count from 0."""

    def __init__(self, text: str) -> None:
        self.text = text
        is_plain = "\r" not in text
        self.lines = text.split("\n") if is_plain else LINE_END.split(text)
        self.ends = ["\n"] * (len(self.lines) - 1) if is_plain else LINE_END.findall(text)
        self.starts = list(accumulate(map(add, map(len, self.lines), map(len, self.ends)), initial=0))

    def row_at(self, offset: int) -> int:
        return bisect_right(self.starts, offset) - 1

    @cached_property
    def rows_by_text(self) -> dict[str, list[int]]:
        rows = defaultdict(list)
        for row, line in enumerate(self.lines):
            rows[line].append(row)
        return rows


def _stands_at(lines: Lines, row: int, edit: Edit) -> bool:
    old = printable(edit.old)
    last_row = row + old.count("\n")
    return last_row < len(lines.lines) and "\n".join(lines.lines[row : last_row + 1]).startswith(old, edit.column - 1)


def _shared_neighbours(lines: Lines, row: int, edit: Edit) -> int:
    before = zip(reversed(edit.lines_before), range(row - 1, -1, -1), strict=False)
    after = zip(edit.lines_after, range(row + 1 + edit.old.count("\n"), len(lines.lines)), strict=False)
    return sum(text == lines.lines[at] for text, at in (*before, *after))


def _row_of(lines: Lines, edit: Edit) -> int:
    row = edit.line - 1
    is_in_place = edit.source_line is None or lines.lines[row : row + 1] == [edit.source_line]
    neighbours = len(edit.lines_before) + len(edit.lines_after)
    if is_in_place and _stands_at(lines, row, edit) and _shared_neighbours(lines, row, edit) == neighbours:
        return row
    rows = [row] if edit.source_line is None else lines.rows_by_text.get(edit.source_line, [])
    scores = {each: _shared_neighbours(lines, each, edit) for each in rows if _stands_at(lines, each, edit)}
    if not scores:
        raise _LeftOutError("Its text has changed")
    most = max(scores.values())
    best = [each for each, score in scores.items() if score == most]
    if row not in best and len(best) > 1:
        raise _LeftOutError("Its line has moved, and several now read the same")
    if row in best:
        return row
    # The line that was meant may be mended already, and this one a twin that nobody accepted.
    around = set(filter(str.strip, (*edit.lines_before, *edit.lines_after)))
    nearby = lines.lines[max(0, best[0] - _REACH) : best[0] + edit.old.count("\n") + _REACH + 1]
    if around and not any(line.startswith(each) for line in nearby for each in around):
        raise _LeftOutError("Its line has moved, and the text around it has changed")
    return best[0]


def _place(lines: Lines, edit: Edit) -> tuple[int, int, Placed]:
    """The span of the old text, and the part of it that differs from the new."""
    row, old, new = _row_of(lines, edit), printable(edit.old), edit.new

    def offset(index: int) -> int:
        breaks = old.count("\n", 0, index)
        column = index - old.rfind("\n", 0, index) - 1 + (0 if breaks else edit.column - 1)
        return lines.starts[row + breaks] + column

    # What both share is not rewritten, so it keeps its own line ends and undecoded bytes.
    head = Prefix.similarity(old, printable(new))
    tail = Postfix.similarity(old[head:], printable(new)[head:])
    line_end = lines.ends[min(row, len(lines.ends) - 1)] if lines.ends else "\n"
    splice = Splice(offset(head), offset(len(old) - tail), new[head : len(new) - tail].replace("\n", line_end))
    return offset(0), offset(len(old)), Placed(edit, row + 1, splice)


def spliced(text: str, splices: Iterable[Splice]) -> str:
    """`splices` are in order, and do not overlap."""
    pieces: list[str] = []
    done = 0
    for start, end, new in splices:
        pieces += text[done:start], new
        done = end
    return "".join(pieces) + text[done:]


def apply_edits(
    data: bytes, edits: Iterable[Edit], arrange: Callable[[str, list[Placed]], list[Splice]] | None = None
) -> Edited:
    """`arrange` is given the text and the edits that fit, and returns the splices to make in their stead."""
    text, encoding = decode(data)
    byte_order_mark = data[: len(data) - len(encode(text, encoding))]
    lines, is_legacy = Lines(printable(text)), bool(UNDECODED.search(text))
    found: list[tuple[int, int, Placed]] = []
    left_out: list[tuple[Edit, str]] = []
    for edit in edits:
        try:
            start, end, each = _place(lines, edit)
            if is_legacy and not each.splice.new.isascii():
                raise _LeftOutError("The file is not UTF-8, so only plain ASCII can be written into it")
            found.append((start, end, each))
        except _LeftOutError as reason:
            left_out.append((edit, str(reason)))

    placed: list[Placed] = []
    done = 0
    for start, end, each in sorted(found, key=lambda item: item[:2]):
        if start < done:
            left_out.append((each.edit, "It overlaps another fix"))
        else:
            placed.append(each)
            done = end
    splices = arrange(text, placed) if arrange else [each.splice for each in placed]
    return Edited(byte_order_mark + encode(spliced(text, splices), encoding), placed, left_out)
