"""A word that is written twice in a row.

It finds `the the`, also across a line break and a comment marker, and offers to drop one. Where the second may be a
slip for another word (`it it` for `it is`), the neighbours decide which fix comes first.

It is `sure` for articles, prepositions and the like, when dropping one is the only reading.

It leaves alone what English and code double on purpose (`that that`, `had had`, `very very`, `long long`), a name
followed by its description, a heading followed by its text, table cells, and runs of three or more.
"""

from collections.abc import Iterator
from itertools import compress, count
from operator import eq

from docsreview.engine.documents import Document
from docsreview.engine.english.lexicon import COMMON, commonness, fit, pair_commonness
from docsreview.engine.english.morphology import base_of_participle
from docsreview.engine.english.word_classes import ARTICLES, DETERMINERS, FUNCTION_WORDS, SURELY_ENGLISH, words
from docsreview.engine.findings import Finding
from docsreview.engine.paragraphs import Paragraph, suspect_places
from docsreview.engine.readers.passage import HIDDEN
from docsreview.engine.rules.rule import Rule, collected

_ON_PURPOSE = words(
    """had do very really many much so far long no yes bye blah bla ha etc tick knock chop hush dot dash slash star plus
    minus again more over ever never her i well great big sub non bar foo hello test"""
)
# With these, one of the two is as often a slip for another word.
_OR_ELSE = {
    "it": ("it is", "if it"),
    "is": ("it is", "is in"),
    "at": ("at a",),
    "if": ("if it",),
    "in": ("is in", "it in", "in an"),
    "to": ("to do",),
    "as": ("as a",),
    "an": ("and an",),
    "of": ("off of",),
    "or": ("or of",),
    "that": ("that the",),
    "then": ("then the",),
    "a": ("as a", "at a"),
    "on": ("on one",),
    "be": ("be the",),
    "we": ("we use",),
}
_UNCAPITALISED = {word.title(): word for word in FUNCTION_WORDS}
_SECOND_SLIP = 20
_PARTICLES = words("in on to out up off by for about with over around back down")
_TAKES_A_PARTICLE = words(
    "log logs sign opt plug built fill filled pass passed passing turn turned turning switch switched check checked"
    " logged signed logging opted plugged refer refers referred what which"
)


def _repeats(tokens: list[str]) -> Iterator[int]:
    for index in compress(count(), map(eq, map(_UNCAPITALISED.get, tokens, tokens), tokens[1:])):
        word = tokens[index + 1]
        if word not in _ON_PURPOSE and (word in FUNCTION_WORDS or (len(word) > 2 and commonness(word) >= COMMON)):
            yield index


def _stands_in_a_sentence(paragraph: Paragraph, index: int) -> bool:
    gap, before, after = paragraph.gap(index), paragraph.word(index - 1), paragraph.word(index + 2)
    word = paragraph.word(index)
    if word in (before, after) or "*" in gap or not gap or ("\n" not in gap and len(gap) > 2):
        return False
    is_joined_before = not paragraph.gap(index - 1) and before not in ("(", "[", '"')
    if is_joined_before or (not paragraph.gap(index + 1) and after in ("-", "/", "(", "=", "'", ":", "_")):
        return False
    if not paragraph.gap(index + 1) and after.startswith(HIDDEN):
        return False
    nearby = [each for each in paragraph.nearby(index) if each != word]
    if word in FUNCTION_WORDS:
        return sum(each.isalpha() and len(each) > 2 for each in nearby) >= 2
    is_in_phrase = before in ARTICLES or sum(each in SURELY_ENGLISH for each in nearby) >= 2
    return before.isalpha() and after.isalpha() and is_in_phrase


def _is_good_english(document: Document, paragraph: Paragraph, index: int) -> bool:
    before, word, after = (paragraph.word(index + step) for step in (-1, 0, 2))
    if word == "that":
        # `We know that that rule holds` has a noun next; `steps that that must run` has none.
        return after not in FUNCTION_WORDS or after in ("is", "was", "does", "would", "will", "has")
    if word in _PARTICLES:
        return before in _TAKES_A_PARTICLE or (word == "on" and bool(base_of_participle(before)))
    if word in ("is", "was", "it", "this", "you", "there"):
        return not {"what", "whatever", "where", "how"}.isdisjoint(paragraph.words[max(0, index - 4) : index])
    if word in FUNCTION_WORDS:
        return word == "a" and (len(after) == 1 or after in FUNCTION_WORDS)
    # A name of the code may be followed by the noun that it is named for: "the device device".
    is_noun_phrase = before in DETERMINERS and word in document.names and after in FUNCTION_WORDS
    return is_noun_phrase or ("\n" in paragraph.gap(index) and _ends_a_line(paragraph, index))


def _ends_a_line(paragraph: Paragraph, index: int) -> bool:
    """A line that stops short, or is indented otherwise than the next, did not simply wrap."""
    body, first, second = paragraph.passage.body, paragraph.piece(index), paragraph.piece(index + 1)
    line = body[body.rfind("\n", max(0, first.start - 200), first.start) + 1 : first.end]
    indent = second.start - body.rfind("\n", 0, second.start) - 1
    return len(line) < 55 or len(line) - len(line.lstrip()) != indent


def _readings(paragraph: Paragraph, index: int) -> list[str]:
    """What may have been meant, best first."""
    before, word, after = (paragraph.word(index + step) for step in (-1, 0, 2))

    def score(reading: str) -> int:
        first, _, last = reading.partition(" ")
        between = (
            pair_commonness(first, last) - commonness(first) - commonness(last) + 104 - _SECOND_SLIP if last else 0
        )
        return fit(before, first, "") + between + fit("", last or first, after)

    scores = {reading: score(reading) for reading in (word, *_OR_ELSE.get(word, ()))}
    return sorted((each for each in scores if scores[each] > scores[word] - 16), key=lambda each: -scores[each])


def _finding(document: Document, paragraph: Paragraph, index: int) -> Finding:
    first, second, word = paragraph.piece(index), paragraph.piece(index + 1), paragraph.word(index)
    readings = [first.text[0] + each[1:] if each[0] == word[0] else each for each in _readings(paragraph, index)]
    is_sure = word in FUNCTION_WORDS and len(readings) == 1 and word not in ("that", "it", "a")
    span = first.start, second.end
    if "\n" in paragraph.gap(index) or paragraph.passage.raw[first.end : second.start].strip():
        # A finding stands on one line: the second word goes, unless that would leave its line empty.
        readings = [""]
        has_more = paragraph.gap(index + 1) == " " and paragraph.passage.raw[second.end] == " "
        span = (
            (second.start, second.end + 1) if has_more else (first.start - (paragraph.gap(index - 1) == " "), first.end)
        )
    return RULE.finding(
        document,
        paragraph.passage,
        span,
        readings[0],
        sure=is_sure and not paragraph.is_in_heading(index),
        message=f"{first.text} is written twice",
        cause=f"{word} {readings[0].lower() or word}",
        candidates=readings[1:],
    )


def doubled_words(document: Document) -> list[Finding]:
    return [
        _finding(document, paragraph, index)
        for paragraph, index in suspect_places(document, _repeats)
        if paragraph.word(index) == paragraph.word(index + 1)
        and paragraph.piece(index + 1).text.islower()
        and (paragraph.piece(index).text.islower() or paragraph.opens_sentence(index))
        and paragraph.word(index) not in _ON_PURPOSE
        and _stands_in_a_sentence(paragraph, index)
        and not _is_good_english(document, paragraph, index)
        and not paragraph.is_quoted(index, index + 1)
        and not paragraph.is_foreign(index)
    ]


RULE = Rule("doubled-word", "typo", __doc__, (doubled_words,), collected(doubled_words))
