"""Source code: one pass of the language's lexer sets comments and strings apart from the code."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate, pairwise
from typing import Any

from docsreview.engine.findings import Place
from docsreview.engine.readers.languages import GO, PYTHON, SHELL, Language
from docsreview.engine.readers.passage import HIDDEN, Passage, Sample, as_hidden
from docsreview.engine.readers.reading import PASSAGE_BREAK, Reading
from docsreview.engine.readers.samples import find_samples, find_tabbed_samples
from docsreview.engine.regexes import regex

# Each opens with a line feed, which is many times faster to search for than a line's start.
_LINE_MARKERS = regex(r"\n[ \t]*+(?://++[!<]{0,2}|#++:?)")
_BLOCK_MARKERS = regex(r"\n(?:(?<=\A\n)(?:/\*++[!<]{0,2}|=begin)|[ \t]*+\*(?![*/])|=end\Z)")
_ESCAPE = regex(r"\\(?:(?P<space>[nrt\n])|x[0-9A-Fa-f]{2}|u[0-9A-Fa-f]{4}|[0-7]+(?:\[[\d;]*m)?|.)")
_INTERPOLATION = regex(r"[$#]?\{[^{}\n]{0,200}+\}|\$\([^\n]{0,200}?\)")
# Two plain words in a row, or a capitalised one that opens the string.
_SENTENCE = regex(r""" (?<=[A-Za-z][a-z] )[a-z]++(?:[ .,:!?]|["'`]\Z)""")
_OPENS_AS_A_SENTENCE = regex(r"""["'`]++[A-Z][a-z]++ \w""")
# In a test, a string is data unless it names the test or tells of its failure.
_REPORTING_CALL = regex(r"\b(?:Errorf?|Fatalf?|Logf?|Skipf?|fail|skip|it|test|describe|panic!)\(\s*f?\Z|reason=\Z")
# A longer string is an embedded file.
_LONGEST_MESSAGE = 20_000
_OPEN_EXPRESSION = ("(", ",", "[", "{", "=", "+", "\\", "%")


def _without_quotes(string: str) -> str:
    quote = string[:3] if string.startswith(string[0] * 3) else string[0]
    return (" " * len(quote) + string[len(quote) :].removesuffix(quote)).ljust(len(string))


class Comment(Passage):
    is_go = False

    @cached_property
    def body(self) -> str:
        markers = _BLOCK_MARKERS if self.raw.startswith(("/*", "=")) else _LINE_MARKERS
        text = self.raw.removesuffix("*/") if self.raw.startswith("/*") else self.raw
        return markers.sub(lambda marker: "\n".ljust(len(marker[0])), f"\n{text}")[1:].ljust(len(self.raw))

    @cached_property
    def samples(self) -> list[Sample]:
        return find_samples(self.body) or (find_tabbed_samples(self.body) if self.is_go else [])


class Docstring(Passage):
    @cached_property
    def body(self) -> str:
        return _without_quotes(self.raw)

    @cached_property
    def samples(self) -> list[Sample]:
        return find_samples(self.body)


class Message(Passage):
    takes_escapes = True

    @cached_property
    def body(self) -> str:
        def without_escape(escape: re.Match[str]) -> str:
            return "  " if escape["space"] else HIDDEN * len(escape[0])

        text = _without_quotes(self.raw)
        return _INTERPOLATION.sub(as_hidden, _ESCAPE.sub(without_escape, text) if self.takes_escapes else text)

    def escaped(self, text: str) -> str | None:
        quote = self.raw[0]
        if quote not in text or self.raw.startswith(quote * 3):
            return text
        return text.replace(quote, f"\\{quote}") if self.takes_escapes else None


class _Parts(Sequence[str]):
    """Cut out when asked for, since a suspect needs few of them."""

    def __init__(self, text: str, starts: Sequence[int]) -> None:
        self._text, self._starts = text, starts

    def __len__(self) -> int:
        return len(self._starts) - 1

    def __getitem__(self, index: Any) -> Any:
        if isinstance(index, slice):
            return list(self)[index]
        return self._text[self._starts[index] : self._starts[index + 1]]

    def __iter__(self) -> Iterator[str]:
        text = self._text
        return iter([text[start:end] for start, end in pairwise(self._starts)])


class SourceReading(Reading):
    def __init__(self, text: str, language: Language, *, is_test: bool) -> None:
        super().__init__(text)
        self.language = language
        self._is_test = is_test

    @cached_property
    def parts(self) -> Sequence[str]:
        """The whole text: code at the even places, a comment or a string at each odd one."""
        return self.language.lexer.split(self.text)

    @cached_property
    def starts(self) -> Sequence[int]:
        """The offset of each part."""
        return list(accumulate(map(len, self.parts), initial=0))

    def cut_at(self, starts: Sequence[int]) -> None:
        """Takes over an earlier reading's `starts`."""
        self.starts, self.parts = starts, _Parts(self.text, starts)

    @cached_property
    def places(self) -> dict[int, Place]:
        """The parts that are passages, in order."""
        return self._places_among(range(1, len(self.parts), 2))

    def _places_among(self, indexes: Iterable[int]) -> dict[int, Place]:
        parts, openers = self.parts, self.language.comment_openers
        with_docstrings, has_messages = self.language is PYTHON, self.language.has_messages
        places: dict[int, Place] = {}
        for index in indexes:
            part = parts[index]
            if part.startswith(openers):
                places[index] = "comment"
            elif with_docstrings and part.startswith(('"""', "'''")) and self._stands_alone(index):
                places[index] = "docstring"
            elif " " in part and has_messages and self._is_message(index):
                places[index] = "message"
        return places

    def _is_message(self, index: int) -> bool:
        part = self.parts[index]
        if len(part) > _LONGEST_MESSAGE or part[0] not in "\"'`":
            return False
        if not (_SENTENCE.search(part) or _OPENS_AS_A_SENTENCE.match(part)):
            return False
        return not self._is_test or bool(_REPORTING_CALL.search(self.parts[index - 1][-24:]))

    def _stands_alone(self, index: int) -> bool:
        before, newline, indent = self.parts[index - 1].rpartition("\n")
        if indent.strip() not in ("", "r", "u", "R") or not (newline or index == 1):
            return False
        return not before.rstrip().endswith(_OPEN_EXPRESSION)

    @cached_property
    def code(self) -> str:
        parts = list(self.parts)
        for index in self.places:
            parts[index] = ""
        return " ".join(parts)

    @cached_property
    def prose(self) -> str:
        parts = self.parts
        return f" {PASSAGE_BREAK} ".join(
            [
                parts[index].replace("\\n", "  ").replace("\\t", "  ") if place == "message" else parts[index]
                for index, place in self.places.items()
            ]
        )

    @cached_property
    def _part_of_passage(self) -> list[int]:
        return list(self.places)

    @cached_property
    def _made(self) -> dict[int, Passage]:
        return {}

    def passage(self, number: int) -> Passage:
        return self.passage_of_part(self._part_of_passage[number])

    def passages_holding(self, tokens: Iterable[str]) -> list[Passage]:
        offsets = [offset for token in tokens for offset in self.occurrences.of(token)]
        indexes = sorted({bisect_right(self.starts, offset) - 1 for offset in offsets})
        return [self.passage_of_part(index) for index in self._places_among(index for index in indexes if index % 2)]

    def passage_of_part(self, index: int) -> Passage:
        if index not in self._made:
            self._made[index] = self._make_passage(index)
        return self._made[index]

    def _make_passage(self, index: int) -> Passage:
        start, raw, place = self.starts[index], self.parts[index], self._places_among([index])[index]
        if place == "docstring":
            return Docstring(start, raw, place)
        if place == "comment":
            comment = Comment(start, raw, place)
            comment.is_go = self.language is GO
            return comment
        message = Message(start, raw, place)
        is_raw = self.language is PYTHON and self.parts[index - 1][-2:].lower().endswith(("r", "rf", "rb"))
        message.takes_escapes = not (is_raw or (self.language is SHELL and raw[0] == "'"))
        return message
