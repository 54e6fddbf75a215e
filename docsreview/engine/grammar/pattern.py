"""What a pattern of wrong words is."""

from collections.abc import Callable
from typing import NamedTuple

from docsreview.engine.english.word_classes import ADVERBS
from docsreview.engine.paragraphs import Paragraph
from docsreview.engine.readers.passage import HIDDEN


class Spot:
    """The words around a place in a paragraph, in lower case: `spot[0]` is the one there, `spot[-1]` the one before."""

    def __init__(self, paragraph: Paragraph, index: int) -> None:
        self.paragraph, self.index = paragraph, index

    def __getitem__(self, step: int) -> str:
        return self.paragraph.word(self.index + step)

    def written(self, step: int) -> str:
        return self.paragraph.piece(self.index + step).text

    def before(self, count: int) -> set[str]:
        """Up to `count` words, back to the start of the sentence."""
        words = set()
        for step in range(-1, -count - 1, -1):
            if self[step] in ("", ".", "!", "?", ";"):
                break
            words.add(self[step])
        return words

    def opens_sentence(self) -> bool:
        return self.paragraph.opens_sentence(self.index)

    def is_code(self, step: int) -> bool:
        return self[step].startswith(HIDDEN)

    def is_joined_to_next(self, step: int) -> bool:
        """As the first part of `read-only` or `read/write` is."""
        touches = not self.paragraph.gap(self.index + step)
        return touches and (self[step + 1] in ("-", "/", "(", "_", "=", "+") or self.is_code(step + 1))

    def from_word_before(self, judge: Callable[["Spot"], "Mistake | None"]) -> "Mistake | None":
        mistake = judge(Spot(self.paragraph, self.index - 1))
        return mistake and mistake._replace(step=mistake.step - 1)

    def past_adverb(self, step: int) -> int:
        return step + 1 if self[step] in ADVERBS else step


class Mistake(NamedTuple):
    step: int
    """Which word is wrong, counted from the spot."""
    fix: str
    reason: str
    is_sure: bool = False
    others: tuple[str, ...] = ()
    length: int = 1
    """How many words the fix replaces."""


class Pattern(NamedTuple):
    """It is tried where one of `first` is followed by a word that `second` takes."""

    first: frozenset[str]
    second: Callable[[str], object]
    """Gets a word as it is written. It runs on every distinct pair, so it keeps `judge` off nearly all text."""
    judge: Callable[[Spot], Mistake | None]
    around: Callable[[str, str], object] | None = None
    """A second sieve for common pairs. Gets the tokens before and after, in lower case, punctuation skipped."""
    after: frozenset[str] | None = None
    """The token before must be one of these. The sieve then starts there, which spares it a common `first`."""
