"""`a` and `an`, and two articles in a row."""

from docsreview.engine.english.lexicon import commonness, pair_commonness
from docsreview.engine.english.morphology import base_of_third_person, is_mostly_verb, is_plural
from docsreview.engine.english.sounds import article_for
from docsreview.engine.english.word_classes import (
    ARTICLES,
    CONJUNCTIONS,
    DETERMINERS,
    FORMS_OF_BE,
    FUNCTION_WORDS,
    PREPOSITIONS,
    SUBJECTS,
    words,
)
from docsreview.engine.grammar.pattern import Mistake, Pattern, Spot
from docsreview.engine.regexes import regex

# Markup that comes between an article and the name that it belongs to.
_MARKUP_WORDS = words("code link linkplain class py func meth obj ref attr exc mod term doc data tt b i em strong")
_NAME_IN_MARKUP = regex(r"(?::[\w:]+:|\{@\w+\s+#?|<\w+>|[\[`*]){1,4}+([A-Za-z]++)(?![\w.:/])")
_FIRST_WORD = regex(r"[A-Z]{2,}(?![a-z])|[A-Z]?[a-z]+")
_NO_NOUN_PHRASE = FUNCTION_WORDS - words("already always even")
_LETTER_NOUNS = words("option flag variable parameter column key type case part letter mode point vector matrix plan")


def _first_sound(written: str) -> str:
    """`IndexError` is said as `Index` is, and `HTTPServer` as `HTTP`."""
    first = _FIRST_WORD.match(written)
    return first[0] if first else ""


def _next_name(spot: Spot) -> str:
    if spot[1][:1].isalpha():
        return spot.written(1)
    name = _NAME_IN_MARKUP.match(spot.paragraph.passage.body, spot.paragraph.piece(spot.index + 1).start)
    return name[1] if name and spot[1] else ""


def _is_article(spot: Spot, name: str) -> bool:
    """Rather than a variable, a label, or a slip for `and`."""
    if spot.written(0) == "A" and not spot.opens_sentence():
        return False
    if not spot.paragraph.gap(spot.index - 1) and spot[-1] not in ("(", "[", '"'):
        return False
    following = name.lower()
    if following in _NO_NOUN_PHRASE and not spot.is_joined_to_next(1):
        return False
    if spot[0] == "an":
        return True
    if spot[-1] in _LETTER_NOUNS or spot[-1] in ARTICLES or following in ("equal", "approaches"):
        return False
    is_verb_next = base_of_third_person(following) or following in ("instead", "anymore", "implies", "itself", "up")
    return not is_verb_next and (len(spot[-2]) != 1 or not spot[-2].isalpha())


def _wrong_for_sound(spot: Spot) -> Mistake | None:
    name = _next_name(spot)
    sound = _first_sound(name)
    right = article_for(sound) if sound else None
    if (
        spot[0] == "an"
        and name in (*DETERMINERS, *SUBJECTS, "then")
        and spot[-1].isalpha()
        and spot[-1] not in FUNCTION_WORDS
    ):
        return None if spot.is_joined_to_next(1) else Mistake(0, "and", f"an cannot stand before {name}")
    if right in (None, spot[0]) or not _is_article(spot, name):
        return None
    is_plain = name == sound and name.islower() and commonness(name) >= 60 and spot[1] == name
    is_expected = spot.opens_sentence() or spot[-1] in PREPOSITIONS | FORMS_OF_BE or base_of_third_person(spot[-1])
    if spot[0] == "an" and is_plain and spot[-1] not in PREPOSITIONS | CONJUNCTIONS | FORMS_OF_BE:
        could_be_and = base_of_third_person(name) or is_plural(name) or is_mostly_verb(name) or spot[2] in ARTICLES
        if could_be_and and not spot.opens_sentence() and not spot.is_joined_to_next(1):
            return Mistake(0, "and", f"an cannot stand before {name}", others=("a",))
    is_one_too_many = is_plural(name) or is_plural(spot[2])  # As in `an recurring tasks`.
    reason = f"{sound} opens with a {'vowel' if right == 'an' else 'consonant'} sound"
    return Mistake(0, str(right), reason, is_sure=is_plain and bool(is_expected) and not is_one_too_many)


def _may_need(article: str, written: str) -> bool:
    sound = _first_sound(written)
    return bool(sound) and article_for(sound) == article


def _two_articles(spot: Spot) -> Mistake | None:
    if spot.is_joined_to_next(1) or not spot[2].isalpha() or spot[2] in FUNCTION_WORDS or len(spot[2]) < 3:
        return None
    if spot.written(0) == "A" and not spot.opens_sentence():
        return None
    if not pair_commonness(spot[1], spot[2]) or (spot[0] == "a" and spot[-1] not in FUNCTION_WORDS):
        return None
    return Mistake(0, "the", "one article is enough", others=(spot[1] if spot[0] == "the" else spot[0],), length=2)


PATTERNS = (
    Pattern(words("a"), lambda word: word not in _NO_NOUN_PHRASE and _may_need("an", word), _wrong_for_sound),
    Pattern(words("an"), lambda word: word not in _MARKUP_WORDS and _may_need("a", word), _wrong_for_sound),
    Pattern(words("a"), _MARKUP_WORDS.__contains__, _wrong_for_sound, lambda _, name: _may_need("an", name)),
    Pattern(words("an"), _MARKUP_WORDS.__contains__, _wrong_for_sound, lambda _, name: _may_need("a", name)),
    Pattern(words("the"), words("a an").__contains__, _two_articles),
    Pattern(words("a"), "the".__eq__, _two_articles),
)
