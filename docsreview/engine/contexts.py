"""The lines around findings, by which a later check knows them again."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby
from typing import NamedTuple, Protocol, TypeVar

from docsreview.engine.text import LINE_END, decode, printable
from docsreview.engine.tree import Tree

CONTEXT_LINES = 3
MAX_CONTEXT_LENGTH = 300
# A longer line is not kept. Its findings can still be fixed, as long as they do not move.
MAX_SOURCE_LINE_LENGTH = 20_000


class Placed(Protocol):
    @property
    def path(self) -> str: ...
    @property
    def line(self) -> int: ...
    @property
    def column(self) -> int: ...


Item = TypeVar("Item", bound=Placed)


class Context(NamedTuple):
    source_line: str
    lines_before: Sequence[str]
    lines_after: Sequence[str]


def with_contexts(tree: Tree, items: Iterable[Item]) -> Iterator[tuple[Item, Context]]:
    """In order of place. Raises OSError when a file cannot be read."""
    ordered = sorted(items, key=lambda item: (item.path, item.line, item.column))
    by_path = {path: list(group) for path, group in groupby(ordered, lambda item: item.path)}
    for group, data in zip(by_path.values(), tree.read(list(by_path)), strict=True):
        if isinstance(data, OSError):
            raise data
        lines = LINE_END.split(printable(decode(data).text), group[-1].line + CONTEXT_LINES)
        if not lines[-1]:
            lines.pop()
        for row, on_line in groupby(group, lambda item: item.line - 1):
            own = "".join(lines[row : row + 1])
            context = Context(
                own if len(own) <= MAX_SOURCE_LINE_LENGTH else "",
                [line[:MAX_CONTEXT_LENGTH] for line in lines[max(0, row - CONTEXT_LINES) : row]],
                [line[:MAX_CONTEXT_LENGTH] for line in lines[row + 1 : row + 1 + CONTEXT_LINES]],
            )
            yield from ((item, context) for item in on_line)
