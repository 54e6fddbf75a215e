"""How English makes words from words."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache

from docsreview.engine.english.lexicon import commonness, pair_commonness
from docsreview.engine.english.word_classes import FUNCTION_WORDS, pairs, words
from docsreview.engine.regexes import regex

PREFIXES = tuple(
    words(
        """un re pre non de sub multi auto over under inter intra meta mis co post semi super hyper anti bi tri mono
        poly pseudo quasi micro macro mini cross back down up out self uni eigen geo bio iso ultra dis"""
    )
)
_SUFFIXES = (
    *("s", "es", "ed", "ing", "er", "ers", "or", "ors", "able", "ables", "ability", "ly", "ness", "less", "ful", "ish"),
    *("like", "wise", "ize", "izes", "ized", "izing", "izer", "izers", "izable", "ization", "izations"),
    *("ise", "ised", "ises", "ising", "iser", "isation", "ify", "ified", "ifies", "ifying", "ification", "ity", "ee"),
    *("al", "ally", "ic", "ive", "ings", "ment"),
)
_SHORT_SYLLABLE = regex(r"[^aeiou][aeiou][bdglmnprt]$")
_ALWAYS_WITH_S = words("series species means news status alias canvas bias lens windows kubernetes redis plus")
_IRREGULAR = pairs(
    """
    begin:begun bind:bound break:broken bring:brought build:built catch:caught choose:chosen do:done draw:drawn
    drive:driven feed:fed find:found forget:forgotten freeze:frozen give:given grow:grown hide:hidden hold:held
    keep:kept know:known leave:left lose:lost make:made mean:meant override:overridden overwrite:overwritten
    pay:paid rebuild:rebuilt resend:resent rewrite:rewritten say:said see:seen send:sent show:shown spend:spent
    take:taken tell:told think:thought throw:thrown understand:understood write:written read:read set:set
    reset:reset put:put run:run cut:cut split:split cast:cast hit:hit let:let shut:shut spread:spread come:come
    become:become broadcast:broadcast get:got be:been go:gone have:had
    """
)
_BASE_OF_PARTICIPLE = {participle: base for base, participle in _IRREGULAR.items() if participle != base}


def _stems(word: str) -> Iterator[str]:
    """What `word` could have been made from by one suffix, spelt by the rules."""
    for suffix in filter(word.endswith, _SUFFIXES) if word.endswith(_SUFFIXES) else ():
        stem = word[: -len(suffix)]
        if len(stem) < 3:
            continue
        if suffix == "s":
            if not stem.endswith(("s", "x", "sh", "ch")) and not re.search("[^aeiou]y$", stem):
                yield stem
        elif suffix == "es":
            if stem.endswith(("s", "x", "z", "sh", "ch")):
                yield stem
        else:
            yield stem
            if suffix[0] in "aeio":
                yield stem + "e"
                if stem[-1] == stem[-2] and _SHORT_SYLLABLE.search(stem[:-1]):
                    yield stem[:-1]
        if stem.endswith("i") and suffix != "s" and suffix[0] != "i":
            yield stem[:-1] + "y"


def is_derived(word: str, is_word: Callable[[str], bool]) -> bool:
    """Such as `unbuffered` or `subclassing`, which no dictionary has room for."""
    forms = [word, *_stems(word)]
    if any(map(is_word, forms[1:])):
        return True
    prefixes = filter(word.startswith, PREFIXES) if word.startswith(PREFIXES) else ()
    return any(len(form) - len(prefix) > 2 and is_word(form[len(prefix) :]) for prefix in prefixes for form in forms)


def splits(word: str, shortest: int) -> Iterator[tuple[str, str]]:
    return ((word[:cut], word[cut:]) for cut in range(shortest, len(word) - shortest + 1))


def third_person(verb: str) -> str:
    if verb == "have":
        return "has"
    if re.search("[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if verb.endswith(("s", "x", "z", "sh", "ch", "o")) else "s")


def _with_ending(verb: str, ending: str) -> str | None:
    spellings = [verb.removesuffix("e") + ending, verb + verb[-1] + ending, verb + ending]
    if ending == "ed" and re.search("[^aeiou]y$", verb):
        spellings = [verb[:-1] + "ied"]
    elif _SHORT_SYLLABLE.search(verb) and commonness(verb + "e"):
        spellings = spellings[1:2]  # `stared` is not of `star`.
    best = max(spellings, key=commonness)
    return best if commonness(best) else None


@lru_cache(maxsize=2**15)
def participle(verb: str) -> str | None:
    return _IRREGULAR.get(verb) or _with_ending(verb, "ed")


def gerund(verb: str) -> str | None:
    return _with_ending(verb, "ing")


@lru_cache(maxsize=2**15)
def is_verb(word: str) -> bool:
    """In its base form. It may be a noun as well."""
    return word == "be" or bool(len(word) > 1 and pair_commonness("to", word) and participle(word) and gerund(word))


@lru_cache(maxsize=2**15)
def is_mostly_verb(word: str) -> bool:
    as_verb = pair_commonness("to", word)
    return all(as_verb >= pair_commonness(article, word) + 10 for article in ("the", "a", "an")) and is_verb(word)


@lru_cache(maxsize=2**15)
def base_of_third_person(word: str) -> str | None:
    bases = ("have",) if word == "has" else (word[:-1], word[:-2], word[:-3] + "y") if word.endswith("s") else ()
    return next((base for base in bases if is_verb(base) and third_person(base) == word), None)


@lru_cache(maxsize=2**15)
def base_of_participle(word: str) -> str | None:
    if word in _BASE_OF_PARTICIPLE:
        return _BASE_OF_PARTICIPLE[word]
    bases = (word[:-1], word[:-2], word[:-3], word[:-3] + "y") if word.endswith("ed") and not is_verb(word) else ()
    return next((base for base in bases if is_verb(base) and participle(base) == word), None)


@lru_cache(maxsize=2**14)
def is_plural(word: str) -> bool:
    if (
        not word.endswith("s")
        or word.endswith(("ss", "us", "is", "ics"))
        or word in _ALWAYS_WITH_S
        or word in FUNCTION_WORDS
    ):
        return False
    has_singular = any(
        commonness(each) and third_person(each) == word for each in (word[:-1], word[:-2], word[:-3] + "y") if each
    )
    return has_singular and pair_commonness("the", word) > pair_commonness("it", word) + 8
