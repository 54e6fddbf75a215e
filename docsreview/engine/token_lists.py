"""Tokens kept as one string, which pickles many times faster than a set, and costs nothing to open."""

from collections.abc import Set

_SEARCHES_WORTH_A_SET = 50


def listed(tokens: Set[str]) -> str:
    """With a space on both sides of each, so that a token is found whole, and lists can be joined."""
    return f" {' '.join(tokens)} " if tokens else ""


class TokenList:
    """Searches the string for the first few questions, and then makes the set, so that many stay linear."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._searches = 0
        self._tokens: frozenset[str] | None = None

    def __contains__(self, token: str) -> bool:
        if self._tokens is not None:
            return token in self._tokens
        self._searches += 1
        if self._searches == _SEARCHES_WORTH_A_SET:
            self._tokens = frozenset(self.text.split())
        return token.split() == [token] and f" {token} " in self.text
