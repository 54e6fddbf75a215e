"""A verb in a form that the word before it rules out."""

from functools import lru_cache

from docsreview.engine.english.lexicon import pair_commonness
from docsreview.engine.english.morphology import (
    base_of_participle,
    base_of_third_person,
    gerund,
    is_mostly_verb,
    is_verb,
    participle,
    third_person,
)
from docsreview.engine.english.word_classes import (
    ADVERBS,
    ARTICLES,
    AUXILIARIES,
    DETERMINERS,
    FORMS_OF_BE,
    FUNCTION_WORDS,
    MODALS,
    NEGATED_MODALS,
    PREPOSITIONS,
    words,
)
from docsreview.engine.grammar.pattern import Mistake, Pattern, Spot

_PAST_TENSES = {
    "ran": "run",
    "wrote": "written",
    "showed": "shown",
    "took": "taken",
    "chose": "chosen",
    "gave": "given",
}
_PAST_TENSES |= {"began": "begun", "broke": "broken", "threw": "thrown", "went": "gone", "saw": "seen", "did": "done"}
_TAKE_A_VERB = words(
    """want wants need needs needed used able how order try tries trying easier easy possible allows way ways
    necessary required attempt attempts going have has had ability"""
)
_DOERS = words(
    "method function class module option setting file test script command property flag package example helper"
    " parameter plugin section library macro decorator wrapper"
)
_ALSO_ADVERBS = words("last long further better best near well")
_OPENS_A_CLAUSE = words("if when because since but so then otherwise and as while once unless , ; ( :")
_BEFORE_A_BARE_VERB = MODALS | NEGATED_MODALS | words("do does did")
_OPENS_AN_OBJECT = ARTICLES | words("it them this all")
_BEFORE_A_GERUND = words("by from without before after of for")
_CAN = MODALS | words("can't won't shouldn't couldn't wouldn't")


def _is_only_verb(base: str) -> bool:
    """Its form in -s is not the plural of a noun."""
    form = third_person(base)
    as_noun = max(pair_commonness(each, form) for each in ("the", "of", "these", "for"))
    return is_mostly_verb(base) and as_noun <= pair_commonness("it", form) - 6


def _is_plain_word(spot: Spot, step: int) -> bool:
    return spot.written(step).islower() and not spot.is_joined_to_next(step)


@lru_cache(maxsize=2**14)
def _lacks_participle(verb: str) -> bool:
    if verb in _PAST_TENSES:
        return True
    right = participle(verb) if is_verb(verb) and verb not in FUNCTION_WORDS else None
    # Words such as `open` and `complete` are adjectives too, and are often seen after `be`.
    is_seen = pair_commonness("be", verb) > pair_commonness("be", right) - 22 if right else True
    return bool(right and not is_seen and pair_commonness("be", right) >= 74 and not pair_commonness("very", verb))


def _after_be(spot: Spot) -> Mistake | None:
    if spot[0] in ADVERBS:
        return spot.from_word_before(_after_be) if spot[-1] in FORMS_OF_BE else None
    step = spot.past_adverb(1)
    verb, after = spot[step], spot[step + 1]
    if not (_is_plain_word(spot, step) and _lacks_participle(verb)):
        return None
    ends_phrase = after in PREPOSITIONS - {"of"} or after in (
        "when",
        "if",
        "twice",
        "once",
        "again",
        "here",
        "only",
        "that",
    )
    if verb not in _PAST_TENSES:
        if not (ends_phrase or (after in (".", ",") and is_mostly_verb(verb))):
            return None
        if spot[0] != "be" and not (is_mostly_verb(verb) and ends_phrase and after not in ("up", "out", "over")):
            return None
    if spot.before(5) & words("do does what all"):
        return None  # "All it does is return to the caller."
    right = _PAST_TENSES.get(verb) or str(participle(verb))
    is_sure = spot[0] == "be" and spot[-1] in _CAN and ends_phrase and is_mostly_verb(verb)
    return Mistake(step, right, f"after {spot[0]}, the verb is {right}", is_sure)


def _is_inflected(word: str) -> bool:
    return bool(base_of_third_person(word) or base_of_participle(word))


def _after_modal(spot: Spot) -> Mistake | None:
    if spot[0] in ADVERBS:
        return spot.from_word_before(_after_modal) if spot[-1] in _BEFORE_A_BARE_VERB else None
    if spot[0] not in _BEFORE_A_BARE_VERB:
        return None
    step = spot.past_adverb(1)
    word, after = spot[step], spot[step + 1]
    is_question = spot.opens_sentence() or spot[-1] in words("how why what where when which nor")
    if not _is_plain_word(spot, step) or is_question or spot[-1] in DETERMINERS - words("this that each"):
        return None
    if spot[0] in ("do", "does", "did") and spot[1] != "not":
        return None
    if base := base_of_third_person(word):
        if (
            after in AUXILIARIES
            or spot[-1] in PREPOSITIONS
            or (spot[-1] in ("you", "we", "it") and spot[-2] in ("as", "if") and word in FUNCTION_WORDS)
        ):
            return None
        return Mistake(
            step, base, f"after {spot[0]}, the verb is {base}", is_sure=_is_only_verb(base) and word != "has"
        )
    base = base_of_participle(word)
    if not base or (is_verb(word) and word != "found"):
        return None
    fixes = [base, f"be {word}"] if spot[0] in _CAN else [base]
    has_object = after in DETERMINERS or after in ("it", "them", "other") or spot.is_code(step + 1)
    is_passive = after in PREPOSITIONS or after in (".", ",", "when", "if", "once", "using", "")
    if is_passive and pair_commonness("be", word) and spot[-1] not in ("you", "we"):
        fixes.reverse()
    elif not (has_object or is_passive or spot[-1] in ("you", "we")):
        return None
    return Mistake(step, fixes[0], f"{spot[0]} cannot be followed by {word}", others=tuple(fixes[1:]))


def _after_to(spot: Spot) -> Mistake | None:
    base = base_of_third_person(spot[1]) or base_of_participle(spot[1])
    has_object = spot[2] in _OPENS_AN_OBJECT
    if not (base and _is_plain_word(spot, 1) and has_object):
        return None
    if spot[-1] not in _TAKE_A_VERB and not (spot.opens_sentence() and is_mostly_verb(base)):
        return None
    return Mistake(1, base, f"after to, the verb is {base}")


def _is_bare_verb(word: str) -> bool:
    return word not in FUNCTION_WORDS and is_mostly_verb(word)


def _after_preposition(spot: Spot) -> Mistake | None:
    # After a noun, `of` and `for` often bring another: "point of view the".
    right = None if spot[0] in ("of", "for") and pair_commonness(spot[0], spot[1]) > 80 else gerund(spot[1])
    if (
        not right
        or not _is_plain_word(spot, 1)
        or spot[2] not in _OPENS_AN_OBJECT
        or not pair_commonness(spot[0], right)
    ):
        return None
    return Mistake(1, right, f"after {spot[0]}, the verb is {right}")


def _lacks_s(word: str) -> bool:
    if word in ("have", "do"):
        return True
    if word in FUNCTION_WORDS or not is_verb(word) or participle(word) == word:
        return False
    return bool(pair_commonness("it", third_person(word)))


def _with_s(spot: Spot, step: int, subject: str) -> Mistake | None:
    if not (_is_plain_word(spot, step) and _lacks_s(spot[step])) or spot[step + 1] in AUXILIARIES:
        return None
    if spot[step] in _ALSO_ADVERBS and spot[step + 1] not in PREPOSITIONS:
        return None
    right = third_person(spot[step])
    return Mistake(step, right, f"with {subject}, the verb is {right}")


def _after_it(spot: Spot) -> Mistake | None:
    is_subject = (spot.written(0) == "It" and spot.opens_sentence()) or spot[-1] in _OPENS_A_CLAUSE - {"and", "("}
    is_subject |= spot[-1].endswith("ally")
    if not is_subject or spot[1] in ("need", "please", "like"):
        return None
    if spot[1] == "don't":
        return Mistake(1, "doesn't", "with it, the verb is doesn't")
    return _with_s(spot, spot.past_adverb(1), "it")


def _after_this_thing(spot: Spot) -> Mistake | None:
    """As in `This method return the size`."""
    step = spot.past_adverb(2)
    if not (spot.written(0) == "This" and spot.opens_sentence()):
        return None
    after = spot[step + 1]
    has_object = after in DETERMINERS or after in ("you", "it", "them", "to", "true", "only") or spot.is_code(step + 1)
    if base_of_third_person(after) and not _is_only_verb(spot[step]):
        return None  # "This function call returns..."
    return _with_s(spot, step, f"this {spot[1]}") if has_object or is_mostly_verb(spot[step]) else None


def _after_plural_pronoun(spot: Spot) -> Mistake | None:
    step = spot.past_adverb(1)
    base = base_of_third_person(spot[step])
    if spot[0] == "you" and not (spot.opens_sentence() or spot[-1] in _OPENS_A_CLAUSE):
        return None
    if not base or not _is_plain_word(spot, step) or spot[step + 1] in AUXILIARIES:
        return None
    if spot[0] == "you" and not _is_only_verb(base):
        return None  # It may be `your` before a noun.
    return Mistake(step, base, f"with {spot[0]}, the verb is {base}")


def _has_s(word: str) -> bool:
    return bool(base_of_third_person(word))


PATTERNS = (
    Pattern(FORMS_OF_BE, _lacks_participle, _after_be),
    Pattern(ADVERBS, _lacks_participle, _after_be, after=FORMS_OF_BE),
    Pattern(_BEFORE_A_GERUND, _is_bare_verb, _after_preposition, lambda _, after: after in _OPENS_AN_OBJECT),
    Pattern(MODALS, _is_inflected, _after_modal),
    Pattern(words("t"), _is_inflected, _after_modal, lambda before, _: f"{before}'t" in NEGATED_MODALS),
    Pattern(ADVERBS, _is_inflected, _after_modal, after=_BEFORE_A_BARE_VERB),
    Pattern(words("to"), _is_inflected, _after_to, lambda _, after: after in _OPENS_AN_OBJECT),
    Pattern(words("it"), lambda word: word == "don" or _lacks_s(word), _after_it),
    Pattern(
        _DOERS,
        lambda word: word == "only" or _lacks_s(word),
        lambda spot: spot.from_word_before(_after_this_thing),
        after=words("this"),
    ),
    Pattern(words("we they you"), _has_s, _after_plural_pronoun),
)
