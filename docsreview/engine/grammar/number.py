"""Singular where the sentence needs a plural, or the reverse."""

from docsreview.engine.english.lexicon import commonness, pair_commonness
from docsreview.engine.english.morphology import (
    base_of_participle,
    base_of_third_person,
    is_plural,
    third_person,
)
from docsreview.engine.english.word_classes import AUXILIARIES, FUNCTION_WORDS, PREPOSITIONS, words
from docsreview.engine.grammar.pattern import Mistake, Pattern, Spot

_SINGULAR_VERBS = {"is": "are", "has": "have", "does": "do", "doesn't": "don't", "isn't": "aren't"}
_SINGULAR_CUES = words("a an one each every this any")
_AFTER_A_NOUN = words("in to that for is per which on , .")


def _is_verb_with_s(word: str) -> bool:
    return (
        word in _SINGULAR_VERBS or word == "doesn" or bool(base_of_third_person(word) and pair_commonness("it", word))
    )


def _plural_that(spot: Spot) -> Mistake | None:
    """As in `the keys that needs escaping`. After a preposition, the subject may be an earlier noun."""
    step = spot.past_adverb(1)
    verb, before = spot[step], spot.before(9)
    if not is_plural(spot[-1]) or not spot.written(-1).islower() or not spot.written(step).islower():
        return None
    if before & (PREPOSITIONS | _SINGULAR_CUES | {"is", "'"}):
        return None
    if spot[step + 1] in AUXILIARIES or spot.is_joined_to_next(step) or (verb == "is" and spot[step + 1] == ","):
        return None
    right = _SINGULAR_VERBS.get(verb) or (base_of_third_person(verb) if not is_plural(verb) else None)
    is_noun = spot[-2] not in ("it", "this", "that", "which", "also") and not spot.is_code(-2) and spot[-2].isalpha()
    return Mistake(step, right, f"with {spot[-1]}, the verb is {right}") if right and is_noun else None


def _this_plural(spot: Spot) -> Mistake | None:
    is_subject = spot[2] in words("are were have don't aren't") and spot[-1] not in PREPOSITIONS
    return Mistake(0, "these", f"{spot[1]} is plural") if is_subject and spot.written(1).islower() else None


def _much_plural(spot: Spot) -> Mistake | None:
    is_counted = spot[-1] in ("how", "too") and spot[2] in FUNCTION_WORDS and spot.written(1).islower()
    return Mistake(0, "many", f"{spot[1]} can be counted") if is_counted else None


def _is_countable(word: str) -> bool:
    if word in FUNCTION_WORDS or not word.islower() or word.endswith(("s", "ing")) or base_of_participle(word):
        return False
    plural = third_person(word)
    return bool(pair_commonness("many", plural)) and commonness(plural) >= commonness(word) - 7 and len(word) > 3


def _number_of(spot: Spot) -> Mistake | None:
    if (
        spot[-1] != "number"
        or spot[-2] not in words("the that maximum minimum total max of a")
        or spot[2] not in _AFTER_A_NOUN
    ):
        return None
    return Mistake(1, third_person(spot[1]), "a number of things takes a plural")


PATTERNS = (
    Pattern(words("that which"), _is_verb_with_s, _plural_that, lambda before, _: is_plural(before)),
    Pattern(words("this"), is_plural, _this_plural, lambda _, after: after in ("are", "were", "have", "don", "aren")),
    Pattern(words("much"), is_plural, _much_plural),
    Pattern(words("of"), _is_countable, _number_of, after=words("number")),
)
