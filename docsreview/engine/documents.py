"""One file, read. Each view is worked out when first asked for, and then shared by all rules."""

import re
import string
from bisect import bisect_left, bisect_right
from collections.abc import Container, Iterable
from functools import cached_property
from itertools import compress, count

from docsreview.engine import readers
from docsreview.engine.readers.passage import Passage
from docsreview.engine.readers.reading import PASSAGE_BREAK, Reading
from docsreview.engine.roles import Role, is_generated

_KEPT = (string.ascii_letters + string.digits + "_" + PASSAGE_BREAK).encode()
_TO_SPACES = bytes(byte if byte in _KEPT else ord(" ") for byte in range(256))
_LINE_FEED = re.compile("\n")


def tokens_of(text: str) -> list[str]:
    """The runs of ASCII letters, digits and underscores."""
    return text.encode("ascii", "replace").translate(_TO_SPACES).decode().split()


class Document:
    def __init__(self, path: str, text: str, role: Role) -> None:
        """`text` has plain line feeds and no byte order mark."""
        self.path, self.text = path, text
        self.role: Role = "names" if role == "names" or is_generated(text) else role

    @cached_property
    def reading(self) -> Reading:
        """Without passages when the file's prose is not this repository's own."""
        if self.role == "names":
            return Reading(self.text)
        return readers.read(self.path, self.text, is_test=self.role == "test")

    @cached_property
    def names(self) -> set[str]:
        return set(tokens_of(self.reading.code))

    @cached_property
    def tokens(self) -> list[str]:
        """Those of all passages in order, code samples and all, with PASSAGE_BREAK between passages."""
        return tokens_of(self.reading.prose)

    @cached_property
    def distinct_tokens(self) -> set[str]:
        return set(self.tokens) - {PASSAGE_BREAK}

    @cached_property
    def _breaks(self) -> list[int]:
        return list(compress(count(), map(PASSAGE_BREAK.__eq__, self.tokens)))

    def passages_at(self, token_indexes: Iterable[int]) -> list[Passage]:
        numbers = {bisect_left(self._breaks, index) for index in token_indexes}
        return [self.reading.passage(number) for number in sorted(numbers)]

    def passages_with(self, tokens: Container[str]) -> list[Passage]:
        return self.passages_at(compress(count(), map(tokens.__contains__, self.tokens)))

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *map(re.Match.end, _LINE_FEED.finditer(self.text))]

    def position(self, offset: int) -> tuple[int, int]:
        """Line and column, both from 1."""
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def line(self, number: int) -> str:
        starts = self._line_starts
        return self.text[starts[number - 1] : starts[number] - 1 if number < len(starts) else None]
