"""What every reader gives."""

from collections.abc import Iterable
from functools import cached_property

from docsreview.engine.occurrences import Occurrences
from docsreview.engine.readers.passage import Passage

PASSAGE_BREAK = "\0"


class ReadError(Exception):
    """The file is not in its format. The message names the cause and the next step."""


class Reading:
    """A file without prose: every word in it is a name."""

    def __init__(self, text: str) -> None:
        self.text = text
        self.occurrences = Occurrences(text)

    @cached_property
    def code(self) -> str:
        """The text whose words count as real names."""
        return self.text

    @cached_property
    def prose(self) -> str:
        """Every passage as it stands, with PASSAGE_BREAK between them. Cheap, so it serves to find suspects."""
        return ""

    def passage(self, number: int) -> Passage:
        raise IndexError(number)

    def passages_holding(self, tokens: Iterable[str]) -> list[Passage]:
        """Those in which any of a few tokens stands, without the cost of reading the others."""
        return []

    @cached_property
    def passages(self) -> list[Passage]:
        return [self.passage(number) for number in range(self.prose.count(PASSAGE_BREAK) + 1)] if self.prose else []


class PageReading(Reading):
    """A file that is one passage."""

    passage_type: type[Passage] = Passage

    @cached_property
    def page(self) -> Passage:
        return self.passage_type(0, self.text, "page")

    @cached_property
    def code(self) -> str:
        return ""

    @cached_property
    def prose(self) -> str:
        return self.page.body

    def passage(self, number: int) -> Passage:
        return self.page

    def passages_holding(self, tokens: Iterable[str]) -> list[Passage]:
        return [self.page] if any(token in self.prose for token in tokens) else []
