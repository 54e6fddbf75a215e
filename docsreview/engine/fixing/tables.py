"""Tables that are drawn in text, and how their columns make room for an edit."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from docsreview.engine.edits import Splice, spliced

_GRID_BORDER = re.compile(r"([\s#*/!]*+)\+(?:[-=]++\+)++\s*+")
_SIMPLE_BORDER = re.compile(r"\s*+=++(?: ++=++)++\s*+")
_PIPE_BORDER = re.compile(r"(?=.*\|)[\s>]*+\|?\s*+:?-++:?\s*+(?:\|\s*+:?-++:?\s*+)*+\|?\s*+")
PIPE = re.compile(r"(?<!\\)\|")


class Table(NamedTuple):
    style: Literal["grid", "simple", "pipe"]
    """reStructuredText's two kinds, in which a cell must end at its column, and Markdown's."""
    rows: range
    border: str


def _width_of(character: str) -> int:
    return 0 if unicodedata.combining(character) else 1 + (unicodedata.east_asian_width(character) in "WF")


def width(text: str) -> int:
    """In columns, as docutils counts them."""
    return len(text) if text.isascii() else sum(map(_width_of, text))


def tables_in(lines: Sequence[str], *, is_markdown: bool) -> Iterator[Table]:
    row = 0
    while row < len(lines):
        table = _table_at(lines, row, is_markdown)
        if table:
            yield table
        row = table.rows.stop if table else row + 1


def _table_at(lines: Sequence[str], row: int, is_markdown: bool) -> Table | None:
    line, end = lines[row], row + 1
    if grid := _GRID_BORDER.fullmatch(line):
        while end < len(lines) and lines[end].startswith((f"{grid[1]}|", f"{grid[1]}+")):
            end += 1
        return Table("grid", range(row, end), line)
    if is_markdown and row and "|" in lines[row - 1] and _PIPE_BORDER.fullmatch(line):
        while end < len(lines) and "|" in lines[end]:
            end += 1
        return Table("pipe", range(row - 1, end), line)
    if _SIMPLE_BORDER.fullmatch(line):
        borders = (at for at in range(end, len(lines)) if _SIMPLE_BORDER.fullmatch(lines[at]))
        for count, at in enumerate(borders, 1):
            # The second border ends the table unless it only closes the header.
            if count == 2 or not "".join(lines[at + 1 : at + 2]).strip(" \t\"'"):
                return Table("simple", range(row, at + 1), line)
    return None


def _columns(table: Table, lines: Sequence[str]) -> list[int]:
    """Where cells end."""
    if table.style == "simple":
        return [run.end() for run in re.finditer("=+", table.border)][:-1]
    if table.style == "pipe":
        return [pipe.start() for pipe in PIPE.finditer(table.border)]
    corners = ((lines[row], corner) for row in table.rows for corner in re.finditer(r"\+[-=]|[-=]\+", lines[row]))
    return sorted({width(line[: line.index("+", corner.start())]) for line, corner in corners})


def _stops(table: Table, line: str, columns: list[int]) -> dict[int, int]:
    """For each column at which a cell of this line ends, the index in the line."""
    indexes = {column: index for index, column in enumerate(accumulate(map(_width_of, line[:-1]), initial=0))}
    marks = " " if table.style == "simple" else "|+"
    return {column: indexes[column] for column in columns if column in indexes and line[indexes[column]] in marks}


def is_well_formed(table: Table, lines: Sequence[str]) -> bool:
    rows = [lines[row].rstrip() for row in table.rows]
    if table.style == "pipe":
        return len({len(PIPE.split(row.strip(" \t>").removeprefix("|").removesuffix("|"))) for row in rows}) == 1
    if table.style == "grid":
        return len(set(map(width, rows))) == 1
    columns = _columns(table, lines)
    return all(len(_stops(table, row.ljust(len(table.border)), columns)) == len(columns) for row in rows)


class _Cell(NamedTuple):
    left: int
    right: int
    text: str
    """With the rule or gap before it, and with no more padding than it must keep."""
    fill: str


def _cells(table: Table, line: str, columns: list[int], splices: Sequence[Splice]) -> tuple[list[_Cell], str] | None:
    """The edited cells, and what follows the last. None when an edit crosses from one to the next."""
    line = line.ljust(len(table.border)) if table.style == "simple" else line
    stops = [(0, 0), *_stops(table, line, columns).items(), (-1, len(line))]
    cells: list[_Cell] = []
    waiting = list(splices)
    for (left, start), (right, end) in pairwise(stops):
        own = [each for each in waiting if each.end <= end]
        if any(each.start < start for each in own):
            return None
        waiting = waiting[len(own) :]
        old = line[start:end]
        new = spliced(old, (Splice(each.start - start, each.end - start, each.new) for each in own))
        if right < 0:
            return cells, new
        margin = " " * (table.style != "simple" and old.endswith(" "))
        is_border = not own and re.fullmatch(r"\+?\s*+[-=]++", old)
        cells.append(_Cell(left, right, new.rstrip(" ") + margin, old[-1] if is_border else " "))
    return None


def refitted(table: Table, lines: Sequence[str], splices: Mapping[int, Sequence[Splice]]) -> dict[int, str]:
    """The new text of the rows that change, given each row's splices. A cell's padding is used up first."""
    columns = _columns(table, lines)
    rows = list(table.rows)
    if table.style == "pipe":
        # Markdown is valid however it is aligned, so the rows that nobody edited are left alone.
        rows = [row for row in rows if row in splices and len(_stops(table, lines[row], columns)) == len(columns)]
        rows = rows if is_well_formed(table, lines) and _is_padded(table, lines, columns) else []
    split = {row: parts for row in rows if (parts := _cells(table, lines[row], columns, splices.get(row, ())))}
    moved = {0: 0}
    for previous, column in pairwise([0, *columns]):
        ending = (cell for cells, _ in split.values() for cell in cells if cell.right == column)
        needs = [] if table.style == "pipe" else [moved[cell.left] + width(cell.text) for cell in ending]
        moved[column] = max([moved[previous] + column - previous, *needs])
    changed = {}
    for row, (cells, rest) in split.items():
        text = "".join(
            cell.text + cell.fill * (moved[cell.right] - moved[cell.left] - width(cell.text)) for cell in cells
        )
        if (text := (text + rest).rstrip()) != lines[row].rstrip():
            changed[row] = text + lines[row][len(lines[row].rstrip()) :]
    return changed


def _is_padded(table: Table, lines: Sequence[str], columns: list[int]) -> bool:
    """Whether somebody lined the table up, so that one row does not just happen to fit."""
    return 2 * sum(len(_stops(table, lines[row], columns)) == len(columns) for row in table.rows) > len(table.rows)
