"""Judging one suspect in its sentence. Scores are in the lexicon's units."""

from typing import NamedTuple

from docsreview.engine.documents import Document
from docsreview.engine.english.lexicon import COMMON, commonness, fit, pair_commonness
from docsreview.engine.english.morphology import PREFIXES
from docsreview.engine.english.word_classes import words
from docsreview.engine.paragraphs import Paragraph
from docsreview.engine.readers.passage import HIDDEN
from docsreview.engine.regexes import regex
from docsreview.engine.spelling.slips import slip_cost
from docsreview.engine.spelling.suspects import Suspect

_ENOUGH = {"listed": 0, "rare word": 24, "unlisted": 20}
_SURE_FROM = {"listed": 15, "unlisted": 55}
_CLEAR_LEAD = 12
# A file that has a word so often is about it.
_TIMES_OF_A_TERM = 12
_TALK_OF_SPELLING = words("typo typos misspelled misspelt misspelling misspellings spelling spelled spelt")
_BEFORE_A_NAME = words("by thanks thank author authors copyright mr mrs ms dr prof van von de der @ ©")
_CITATION = regex(r"\b(?:19|20)\d\d\b|\bet al\b|\b[A-Z]\.[ ,]|, [A-Z][a-z]+ and [A-Z]")


class Verdict(NamedTuple):
    corrections: list[str]
    """Best first."""
    is_sure: bool


def _touching(paragraph: Paragraph, index: int) -> tuple[str, str]:
    """The pieces before and after, where no space comes between."""
    return (
        "" if paragraph.gap(index - 1) else paragraph.word(index - 1),
        "" if paragraph.gap(index) else paragraph.word(index + 1),
    )


def _is_fragment(paragraph: Paragraph, index: int) -> bool:
    before, after = _touching(paragraph, index)
    word = paragraph.word(index)
    if not paragraph.gap(index - 1).strip("*") and paragraph.word(index - 1).isalpha():
        return True  # Stress inside a word.
    if before.startswith(HIDDEN):
        return paragraph.passage.body[paragraph.piece(index).start - 1] not in "> \n"
    if before in ("#", "%", "&", "<", "=", "+", "^", "~", "{", "}", "\\", "]", ")") or after in ("=", ">", "^", "}"):
        return True
    if (before, after) == (":", ":") or (after.startswith(HIDDEN) and len(word) < 6):
        return True
    is_second_half = (
        paragraph.word(index - 1) == "-" and not paragraph.gap(index - 2) and "\n" in paragraph.gap(index - 1)
    )
    if is_second_half or (after == "-" and "\n" in paragraph.gap(index + 1)):
        return True  # Hyphenated at the end of a line.
    if after == "-" and (word in PREFIXES or commonness(word + paragraph.word(index + 2))):
        return True
    return before == "-" and paragraph.word(index - 2).isalpha() and bool(commonness(paragraph.word(index - 2) + word))


def _is_on_purpose(paragraph: Paragraph, index: int, correction: str) -> bool:
    nearby, after = paragraph.nearby(index), paragraph.words[index + 1 : index + 5]
    if "sic" in after or (correction in nearby and not _TALK_OF_SPELLING.isdisjoint(nearby)):
        return True
    if paragraph.word(index - 1) in _TALK_OF_SPELLING or paragraph.words[index - 2 : index] == ["typo", ":"]:
        return True
    return correction in after and after[0] in ("-", "=", "\u2192", "to", "instead")  # As in: teh -> the


def _looks_like_a_person(paragraph: Paragraph, index: int) -> bool:
    def is_name(place: int) -> bool:
        text = paragraph.piece(place).text
        return text[:1].isupper() and not text.isupper() and commonness(text.lower()) < 66

    piece = paragraph.piece(index)
    if paragraph.word(index - 1) in _BEFORE_A_NAME or paragraph.word(index + 1) in ("et", "<", "@"):
        return True
    if _CITATION.search(paragraph.passage.body, max(0, piece.start - 60), piece.end + 60):
        return True
    is_list_item = paragraph.word(index - 2) in ("-", "") and "\n" in paragraph.gap(index)
    if is_list_item and paragraph.piece(index - 1).text.istitle():
        return True
    before = index - 2 if paragraph.word(index - 1) == "-" else index - 1
    after = index + 2 if paragraph.word(index + 1) == "-" else index + 1
    return (is_name(before) and "\n" not in paragraph.gap(before)) or (
        is_name(after) and "\n" not in paragraph.gap(index)
    )


def _doubt_from_writing(paragraph: Paragraph, index: int) -> int:
    """What the way it is written says against its being a plain word."""
    written = paragraph.piece(index).text
    doubt = 0 if paragraph.is_sentence else 5 if sum(map(str.isalpha, paragraph.nearby(index))) > 1 else 10
    doubt += 6 * bool({"-", "/"}.intersection(_touching(paragraph, index)))
    is_short = len(written) < 8
    if written.isupper():
        return doubt + (60 if len(written) < 6 else 15)
    if written[0].isupper():
        doubt += 2 if paragraph.opens_sentence(index) else 18 if is_short else 6
        doubt += _looks_like_a_person(paragraph, index) * (50 if is_short else 15)
    return doubt


def _support(document: Document, paragraph: Paragraph, index: int, meant: str) -> int:
    """What the neighbours and the rest of the file say for a correction."""
    before, after = paragraph.word(index - 1), paragraph.word(index + 1)
    first, last = meant.partition(" ")[0], meant.rpartition(" ")[2]
    usual_pairs = bool(pair_commonness(before, first)) + bool(pair_commonness(last, after))
    if " " in meant:
        return min(10, fit(before, first, "") + fit("", last, after)) + 2 * usual_pairs
    is_in_file = document.has_token(meant) or document.has_token(meant.title())
    return max(-30, min(30, fit(before, meant, after))) // 2 + (0, 2, 8)[usual_pairs] + 6 * is_in_file


def judge(document: Document, paragraph: Paragraph, index: int, word: str, suspect: Suspect) -> Verdict | None:
    if paragraph.is_quoted(index, index) or _is_fragment(paragraph, index) or paragraph.is_foreign(index):
        return None
    scored = sorted(
        ((weight + _support(document, paragraph, index, meant), meant) for meant, weight in suspect.candidates),
        reverse=True,
    )
    (score, best), rivals = scored[0], scored[1:]
    if _is_on_purpose(paragraph, index, best.lower()):
        return None
    if suspect.basis == "name":
        return Verdict([best], False) if not word.isupper() or document.has_token(best) else None
    corrections = [meant for each, meant in scored if each > score - 2 * _CLEAR_LEAD]
    word = word.lower()
    # A wrong last letter may as well be one too many.
    may_be_shorter = word[:-1] == best[:-1] and commonness(word[:-1]) >= COMMON
    is_clear = not may_be_shorter and (not rivals or score - rivals[0][0] >= _CLEAR_LEAD)

    doubt = suspect.doubt + _doubt_from_writing(paragraph, index)
    if suspect.doubt and not document.names.isdisjoint((word, paragraph.piece(index).text)):
        doubt += 30
    if suspect.basis == "listed" and len(word) > 6 and doubt < 30:
        score += 25  # No name is so long and so like a known misspelling by chance.
    if suspect.basis == "rare word":
        doubt += max(0, fit(paragraph.word(index - 1), word, paragraph.word(index + 1)))
    # Short strings lie near some word by chance; long ones do not.
    score += min(26, 4 * (len(word) - 4) if len(word) > 3 else -14 * (4 - len(word))) - doubt
    if score < _ENOUGH[suspect.basis]:
        return None
    if (len(word) < 8 or suspect.basis == "unlisted") and document.repeats(word, _TIMES_OF_A_TERM):
        return None
    is_plain_slip = slip_cost(word, best) <= (6 if suspect.basis == "unlisted" else 24) or len(word) > 8
    is_sure = is_clear and is_plain_slip and doubt <= 12 and len(word) > 4 and not paragraph.is_in_heading(index)
    return Verdict(corrections, is_sure and score >= _SURE_FROM.get(suspect.basis, score + 1))
