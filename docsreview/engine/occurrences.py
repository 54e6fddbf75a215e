"""Where tokens stand in a text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property

from docsreview.engine.regexes import regex

TOKEN_CHARACTERS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
_TOKEN = regex(r"[A-Za-z0-9_]++")
_SEARCHES_WORTH_AN_INDEX = 100


class Occurrences:
    """Searches the text for the first few tokens, and then indexes it, so that many stay linear."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._searches = 0

    def of(self, token: str) -> Iterable[int]:
        """Where it stands whole, in order. The letter of an escape before it does not count."""
        self._searches += 1
        if self._searches > _SEARCHES_WORTH_AN_INDEX and _TOKEN.fullmatch(token):
            return self._index.get(token, ())
        return self._search(token) if token else ()

    def _search(self, token: str) -> Iterator[int]:
        text = self._text
        start = text.find(token)
        while start >= 0:
            end = start + len(token)
            opens = start == 0 or text[start - 1] not in TOKEN_CHARACTERS or text[start - 2 : start - 1] == "\\"
            if opens and (end == len(text) or text[end] not in TOKEN_CHARACTERS):
                yield start
            start = text.find(token, start + 1 if text[start - 1] == "\\" else end)

    @cached_property
    def _index(self) -> dict[str, list[int]]:
        index = defaultdict(list)
        for token in _TOKEN.finditer(self._text):
            start = token.start()
            index[token[0]].append(start)
            if start and self._text[start - 1] == "\\":
                index[token[0][1:]].append(start + 1)
        return index
