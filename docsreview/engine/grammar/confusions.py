"""Words that sound or look alike."""

from docsreview.engine.english.lexicon import commonness, pair_commonness
from docsreview.engine.english.morphology import base_of_participle, is_mostly_verb, is_verb
from docsreview.engine.english.word_classes import (
    ARTICLES,
    AUXILIARIES,
    DETERMINERS,
    FUNCTION_WORDS,
    MODALS,
    POSSESSIVES,
    PREPOSITIONS,
    SUBJECTS,
    words,
)
from docsreview.engine.grammar.pattern import Mistake, Pattern, Spot

_COMPARATIVES = words(
    """more less fewer greater larger smaller bigger higher lower longer shorter faster slower better worse older newer
    earlier easier harder simpler cheaper wider stronger weaker deeper closer safer rather other"""
)
_OPENS_A_CONSEQUENCE = SUBJECTS | MODALS | words("this these return use set do just try raise throw call")
_BEFORE_A_NOUN_PHRASE = PREPOSITIONS - words("as after before since until than like except up off over out")
_NEVER_AFTER_A_POSSESSIVE = ARTICLES | words("not been going also because to at okay ok")
_PREDICATES = words(
    "possible impossible better best easier easy safe important necessary useful fine worth likely hard"
)
_COMES_FROM = words(
    """come comes coming read reads reading remove removes removing copy copies import inherit inherits different
    differs away apart starting start starts switch transition migrate data"""
)


def _is_noun(word: str) -> bool:
    """And nothing that could follow `it is` or `you`."""
    if word in FUNCTION_WORDS or word.endswith(("ing", "ed", "ly")) or not word.islower():
        return False
    as_noun = max(pair_commonness("its", word), pair_commonness("their", word), pair_commonness("your", word))
    return as_noun > max(pair_commonness("is", word), pair_commonness("be", word)) + 3


def _then(spot: Spot) -> Mistake | None:
    after = spot[2]
    if not after or after in ",.:;" or (spot[0] == "other" and spot[-1] in DETERMINERS - {"any", "no"}):
        return None
    is_certain = spot[0] == "rather" or after[0].isdigit() or after in ("or", "zero", "one", "two")
    # "If it is larger then we stop" compares with nothing.
    if not is_certain and (
        after in _OPENS_A_CONSEQUENCE or spot[-1] in ("or", "no") or (is_verb(after) and "if" in spot.before(12))
    ):
        return None
    return Mistake(1, "than", "a comparison takes than", is_certain)


def _that_for_than(spot: Spot) -> Mistake | None:
    is_number = spot[2][:1].isdigit() or spot[2] in ("one", "two", "zero", "once", "or")
    return (
        Mistake(1, "than", "a comparison takes than")
        if is_number or (spot[0] == "rather" and spot[-1] not in ("but", "would"))
        else None
    )


def _compares(word: str) -> bool:
    return word in _COMPARATIVES or word.endswith("er") or word.startswith("differ")


def _than(spot: Spot) -> Mistake | None:
    before = spot.before(25)
    if spot[-1] in (",", "and") and not any(map(_compares, before)) and (spot[-1] == "and" or "if" in before):
        return Mistake(0, "then", "nothing is compared here")
    return None


def _its(spot: Spot) -> Mistake | None:
    if spot.is_joined_to_next(1) or not spot.written(1).islower() or spot.written(0).isupper():
        return None
    is_predicate = spot[1] in _PREDICATES and spot[2] in ("to", "that", "for", "if", "with", ".", ",")
    if not (spot[1] in _NEVER_AFTER_A_POSSESSIVE or is_predicate) or spot[-1] in _BEFORE_A_NOUN_PHRASE:
        return None
    if spot[0] != "its" and (is_predicate or spot[1] in ARTICLES):
        return None  # "Do your best to", or a word too many.
    if spot[1] in ("to", "at") and spot[2] != "the":
        return None
    right = {"its": "it's", "your": "you're", "their": "they're", "whose": "who's"}[spot[0]]
    return Mistake(0, right, f"{spot[0]} is a possessive, and cannot stand before {spot[1]}")


def _it_is(spot: Spot) -> Mistake | None:
    right = {"it's": "its", "you're": "your", "they're": "their"}.get(spot[0])
    after_preposition = spot[-1] in _BEFORE_A_NOUN_PHRASE and spot[1] not in FUNCTION_WORDS and spot[1].isalpha()
    if not right or not (after_preposition or spot[1] == "own" or _names_a_thing(spot)):
        return None
    return Mistake(0, right, f"the possessive is {right}", is_sure=spot[1] == "own")


def _may_be_possessive(before: str, after: str) -> bool:
    return after not in FUNCTION_WORDS and (before in _BEFORE_A_NOUN_PHRASE or after == "own" or _is_noun(after))


def _names_a_thing(spot: Spot) -> bool:
    if spot[1] in ("time", "best", "turn"):
        return False
    is_subject = spot[2] in AUXILIARIES and spot[1].isalpha() and spot[1] not in FUNCTION_WORDS
    is_object = spot[-1] not in FUNCTION_WORDS and spot[-1].isalpha() and spot[-1] not in _REPORTING
    return (is_subject or is_object) and _is_noun(spot[1])


_REPORTING = words("know knows means mean think sure assume assumes assuming say says ensure ensures note check case")


def _is_odd_after_you(word: str) -> bool:
    return word == "own" or (word != "cannot" and bool(commonness(word)) and not pair_commonness("you", word))


def _you_for_your(spot: Spot) -> Mistake | None:
    if spot[1] == "own":
        return (
            Mistake(0, "your", "the possessive is your")
            if spot[-1] in _BEFORE_A_NOUN_PHRASE or is_verb(spot[-1])
            else None
        )
    if (
        spot[1] in FUNCTION_WORDS
        or not spot.written(1).islower()
        or spot[1].endswith("ly")
        or spot.is_joined_to_next(1)
    ):
        return None
    is_subject = spot[2] in words("is has does doesn't isn't was") and spot[-1] in words(
        "if when , that so and because"
    )
    is_owned = spot[-1] in _BEFORE_A_NOUN_PHRASE - words("for to with") and spot[2] not in DETERMINERS
    if (is_subject or is_owned) and spot.written(0).islower() and not base_of_participle(spot[1]):
        return Mistake(0, "your", "the possessive is your")
    return None


def _your_for_you(spot: Spot) -> Mistake | None:
    return None if spot.is_joined_to_next(1) else Mistake(0, "you", f"your cannot stand before {spot[1]}")


def _form(spot: Spot) -> Mistake | None:
    before = spot[-1]
    if before in FUNCTION_WORDS or spot[-2] in DETERMINERS | {"in", "into"} or not before.isalpha():
        return None
    if before in _COMES_FROM or (base_of_participle(before) and pair_commonness(before, "from")):
        return Mistake(0, "from", f"{before} takes from")
    further = [spot[step] for step in range(2, 6)]
    return Mistake(0, "from", "this reads as from ... to") if spot[1] == "one" and "to" in further else None


def _lets(spot: Spot) -> Mistake | None:
    if spot[0] == "let's":
        return Mistake(0, "lets", "let's means let us") if spot[1] in ("you", "us") else None
    opens_clause = spot.opens_sentence() or spot[-1] in (",", "so", "now", "first", "then")
    is_suggestion = opens_clause and spot[0] == "lets" and (pair_commonness("we", spot[1]) or is_mostly_verb(spot[1]))
    return Mistake(0, "let's", "this means let us") if is_suggestion else None


def _is_base_verb(word: str) -> bool:
    return word not in FUNCTION_WORDS and is_verb(word)


PATTERNS = (
    Pattern(_COMPARATIVES, "then".__eq__, _then),
    Pattern(words("more less greater larger smaller fewer rather"), "that".__eq__, _that_for_than),
    Pattern(
        words("than"),
        (SUBJECTS | ARTICLES | words("this use call")).__contains__,
        _than,
        lambda before, _: not _compares(before),
    ),
    Pattern(words("its your their"), (_NEVER_AFTER_A_POSSESSIVE | _PREDICATES).__contains__, _its),
    Pattern(words("it you they"), words("s re").__contains__, _it_is, _may_be_possessive),
    Pattern(words("you"), _is_odd_after_you, _you_for_your),
    Pattern(words("your"), words("can should are have could would don").__contains__, _your_for_you),
    Pattern(words("form"), (ARTICLES | POSSESSIVES | words("one this another")).__contains__, _form),
    Pattern(words("lets"), _is_base_verb, _lets),
    Pattern(words("let"), "s".__eq__, _lets, lambda _, after: after in ("you", "us")),
)
