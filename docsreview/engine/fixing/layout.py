"""What must change around an edited line: a title's underline, and the columns of a table."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence

from docsreview.engine.edits import Lines, Placed, Splice, spliced
from docsreview.engine.fixing.tables import PIPE, refitted, tables_in, width
from docsreview.engine.readers import language_of, suffix_of

_MARKDOWN = ("md", "markdown", "mdx")
# In a comment, the line starts with the comment's marker.
_ADORNMENT = re.compile(r"(?P<margin>\s*+(?:(?:#++|\*|//[/!]?) ++)?)(?P<rule>([-=~^+*#\"'`:._])\3{2,}+)\s*+")
_GRID = re.compile(r"\+-++\+")
_SIMPLE_TABLE = re.compile(r"\n[ \t]*+=++ ++=")


def is_markdown(path: str) -> bool:
    return suffix_of(path) in _MARKDOWN


def may_have_tables(path: str, text: str) -> bool:
    return (is_markdown(path) and "|" in text) or bool(_GRID.search(text) or _SIMPLE_TABLE.search(f"\n{text}"))


def arranged(path: str, text: str, placed: list[Placed]) -> list[Splice]:
    """The splices of the edits, and those that keep the text around them in shape."""
    lines = Lines(text)
    by_row: dict[int, list[Splice]] = defaultdict(list)
    rewritten: set[int] = set()
    others = []
    for each in placed:
        start, end, new = each.splice
        row, last_row = lines.row_at(start), lines.row_at(end)
        if row == last_row and "\n" not in new and "\r" not in new:
            by_row[row].append(Splice(start - lines.starts[row], end - lines.starts[row], new))
        else:
            rewritten.update(range(row, last_row + 1))
            others.append(each.splice)

    changed: dict[int, str] = {}
    wordwise = {each.line - 1 for each in placed} - {each.line - 1 for each in placed if "|" in each.edit.old}
    for table in tables_in(lines.lines, is_markdown=is_markdown(path)) if may_have_tables(path, text) else ():
        edited = [row for row in table.rows if row in by_row]
        if edited and rewritten.isdisjoint(table.rows):
            for row in wordwise.intersection(edited) if table.style == "pipe" else ():
                by_row[row] = [each._replace(new=PIPE.sub(r"\\|", each.new)) for each in by_row[row]]
            changed |= refitted(table, lines.lines, by_row)
    for row, splices in by_row.items():
        for at, rule in _adornments(path, lines.lines, row, spliced(lines.lines[row], splices)):
            if at not in by_row and rewritten.isdisjoint((at, row)):
                changed.setdefault(at, rule)

    starts = lines.starts
    others += (Splice(starts[row], starts[row] + len(lines.lines[row]), new) for row, new in changed.items())
    for row in by_row.keys() - changed.keys():
        others += (Splice(starts[row] + start, starts[row] + end, new) for start, end, new in by_row[row])
    return sorted(others, key=lambda splice: splice[:2])


def _adornments(path: str, lines: Sequence[str], row: int, new_title: str) -> Iterator[tuple[int, str]]:
    """The rows under and over a title, at the length that its new text needs."""
    title = lines[row]
    under = _ADORNMENT.fullmatch(lines[row + 1]) if row + 1 < len(lines) else None
    if not under or not title.startswith(under["margin"]) or not title[len(under["margin"]) :].strip():
        return
    rule, is_source = under["rule"], language_of(path) is not None
    if (is_markdown(path) and rule[0] not in "=-") or (is_source and rule in ('"""', "'''")):
        return
    old, new = (width(each.rstrip()) - len(under["margin"]) for each in (title, new_title))
    has_overline = row > 0 and lines[row - 1] == lines[row + 1] and not is_markdown(path)
    inset = old - width(title[len(under["margin"]) :].strip()) if has_overline else 0
    # Only reStructuredText, which docstrings are written in too, needs more than looks.
    must_cover = not is_markdown(path) and (not is_source or suffix_of(path) == "py")
    if len(rule) == old + inset:
        length = max(3, new + inset)
    elif must_cover and old <= len(rule) < new:
        length = new
    else:
        return
    for at in (row + 1, row - 1)[: 1 + has_overline]:
        yield at, under["margin"] + rule[0] * length + lines[at][under.end("rule") :]
