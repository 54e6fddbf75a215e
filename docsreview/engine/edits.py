"""Applying edits to a file so that every other byte survives."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from docsreview.engine.text import LINE_END, UNDECODED, decode, encode, printable


class Edit(NamedTuple):
    line: int
    column: int
    old: str
    new: str
    """Both `old` and `new` may span lines, written with plain line feeds."""
    source_line: str | None = None
    """The whole line as its reviewer saw it, through `printable`. It finds the edit again when lines have moved."""


class Edited(NamedTuple):
    data: bytes
    applied: list[Edit]
    left_out: list[tuple[Edit, str]]
    """Each edit that was not made, with the reason."""


class _LeftOutError(Exception):
    pass


class _Lines:
    def __init__(self, text: str) -> None:
        self.lines = LINE_END.split(printable(text))
        ends = list(LINE_END.finditer(text))
        self.starts = [0, *(end.end() for end in ends)]
        self.ends = [end[0] for end in ends]
        self.rows_by_text: dict[str, list[int]] = defaultdict(list)
        for row, line in enumerate(self.lines):
            self.rows_by_text[line].append(row)

    def row_of(self, edit: Edit) -> int:
        row = edit.line - 1
        if edit.source_line is None or self.lines[row : row + 1] == [edit.source_line]:
            return row
        rows = self.rows_by_text.get(edit.source_line, [])
        if len(rows) != 1:
            raise _LeftOutError("Its line has moved, and several now read the same" if rows else "Its text has changed")
        return rows[0]

    def replacement(self, edit: Edit) -> tuple[int, int, str]:
        row, old = self.row_of(edit), printable(edit.old)
        last_row = row + old.count("\n")
        standing = "\n".join(self.lines[row : last_row + 1])
        if last_row >= len(self.lines) or not standing.startswith(old, edit.column - 1):
            raise _LeftOutError("Its text has changed")
        start = self.starts[row] + edit.column - 1
        end = start + len(old) if row == last_row else self.starts[last_row] + len(old.rpartition("\n")[2])
        line_end = self.ends[min(row, len(self.ends) - 1)] if self.ends else "\n"
        return start, end, edit.new.replace("\n", line_end)


def apply_edits(data: bytes, edits: Iterable[Edit]) -> Edited:
    text, encoding = decode(data)
    byte_order_mark = data[: len(data) - len(encode(text, encoding))]
    lines, is_legacy = _Lines(text), bool(UNDECODED.search(text))
    placed: list[tuple[int, int, str, Edit]] = []
    left_out: list[tuple[Edit, str]] = []
    for edit in edits:
        try:
            if is_legacy and not edit.new.isascii():
                raise _LeftOutError("The file is not UTF-8, so only plain ASCII can be written into it")
            placed.append((*lines.replacement(edit), edit))
        except _LeftOutError as reason:
            left_out.append((edit, str(reason)))

    pieces: list[str] = []
    applied: list[Edit] = []
    done = 0
    for start, end, new, edit in sorted(placed, key=lambda item: item[:2]):
        if start < done:
            left_out.append((edit, "It overlaps another fix"))
            continue
        pieces += text[done:start], new
        applied.append(edit)
        done = end
    return Edited(byte_order_mark + encode("".join(pieces) + text[done:], encoding), applied, left_out)
