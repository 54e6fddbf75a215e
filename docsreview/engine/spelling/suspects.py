"""Which of the repository's distinct words may be misspelt, judged without their sentences."""

from collections.abc import Callable, Iterator
from typing import Literal, NamedTuple

from docsreview.engine.cache import Cache
from docsreview.engine.english.known_misspellings import known_corrections
from docsreview.engine.english.lexicon import commonness, pair_commonness
from docsreview.engine.english.morphology import PREFIXES, is_derived, splits
from docsreview.engine.english.word_classes import FUNCTION_WORDS, pairs, words
from docsreview.engine.regexes import regex
from docsreview.engine.spelling.computing_words import COMPUTING_WORDS
from docsreview.engine.spelling.slips import slip_cost
from docsreview.engine.spelling.word_use import RARE_SPREAD, WordUse

_LISTED_LEAD = 18
_DEAREST_LISTED_SLIP = 14
_HOPELESS = -22
_JARGON_SPREAD = 12
_VOWELS = frozenset("aeiouy")
_HEXADECIMAL = regex(r"[a-f]+")
# Real words that technical writing hardly ever means. The list of known misspellings leaves such words out.
_SELDOM_MEANT = pairs(
    """
    anther:another bellow:below calender:calendar complier:compiler defiantly:definitely manger:manager
    polices:policies preform:perform preformed:performed preforming:performing preforms:performs pubic:public
    scrip:script singe:single statue:status therefor:therefore tress:trees trough:through
    """
)
_CONTRACTIONS = words(
    """
    aren't can't couldn't didn't doesn't don't hadn't hasn't haven't isn't mustn't needn't shouldn't wasn't weren't
    won't wouldn't that's there's they're they've what's you'll you're you've we've
    """
)
_WITH_APOSTROPHE = {written.replace("'", ""): written for written in _CONTRACTIONS}


Candidate = tuple[str, int]
"""A word, and how likely it is before its sentence is looked at."""


class Suspect(NamedTuple):
    candidates: tuple[Candidate, ...]
    basis: Literal["listed", "rare word", "unlisted", "name"]
    """`rare word`: listed as a misspelling, though a dictionary has it. `name`: near one that the prose often uses."""
    doubt: int
    """What the repository's use of it says for its being right."""


def _is_compound(word: str, use: WordUse) -> bool:
    """Programmers join words freely: `hostname`, `dataloader`."""
    return any(
        all(part not in FUNCTION_WORDS and use.weight(part) > (20 if len(part) == 3 else 8) for part in parts)
        for parts in splits(word, 3)
        if use.is_established(parts[0]) and use.is_established(parts[1])
    )


def _ends_in_abbreviation(word: str, use: WordUse) -> bool:
    """One that this repository's names use: `rootfs`, `userns`."""
    stem, ending = word[:-2], word[-2:]
    is_abbreviation = _VOWELS.isdisjoint(ending) and ending[0] not in (ending[1], stem[-1])
    return is_abbreviation and len(stem) > 3 and use.in_names(ending) > RARE_SPREAD and use.in_names(stem) > 0


def _run_together(word: str) -> Iterator[Candidate]:
    for first, second in splits(word, 2):
        if (first in FUNCTION_WORDS or second in FUNCTION_WORDS) and pair_commonness(first, second) >= 78:
            yield f"{first} {second}", pair_commonness(first, second) - 68 + (10 if second == "the" else 0)


def _weights(word: str, use: WordUse) -> dict[str, int]:
    return {meant: use.weight(meant) - slip_cost(word, meant) for meant in use.near(word)} | dict(_run_together(word))


def _best_first(weights: dict[str, int]) -> tuple[Candidate, ...]:
    return tuple(sorted(weights.items(), key=lambda item: (-item[1], item[0]))[:5])


def _listed(word: str, corrections: list[str], use: WordUse) -> Suspect | None:
    is_word = bool(commonness(word))
    if len(word) < 6 and use.spread(word) > _JARGON_SPREAD:
        return None
    if is_word and (use.spread(word) > RARE_SPREAD or max(map(commonness, corrections)) < commonness(word) + 14):
        return None
    # A list's corrections are not the only ones that this repository may have meant.
    weights = {meant: weight - _LISTED_LEAD for meant, weight in _weights(word, use).items() if not is_word}
    weights |= {meant: use.weight(meant) - min(slip_cost(word, meant), _DEAREST_LISTED_SLIP) for meant in corrections}
    return Suspect(
        _best_first(weights),
        "rare word" if is_word else "listed",
        min(24 if len(word) < 7 else 12, 6 * use.in_names(word)),
    )


def _unlisted(word: str, use: WordUse) -> Suspect | None:
    if use.spread(word) > RARE_SPREAD or use.in_names(word) > 1 or len(word) < 4 or _HEXADECIMAL.fullmatch(word):
        return None
    if _ends_in_abbreviation(word, use):
        return None
    weights = {
        meant: weight for meant, weight in _weights(word, use).items() if word.removesuffix(meant) not in PREFIXES
    }
    doubt = 4 * (use.spread(word) - 1) + 14 * use.in_names(word)
    if weights and (is_derived(word, use.is_established) or _is_compound(word, use)):
        doubt += 40 if word.removesuffix("s") in COMPUTING_WORDS else 22
    weights = {meant: weight for meant, weight in weights.items() if weight - doubt > _HOPELESS}
    return Suspect(_best_first(weights), "unlisted", doubt) if weights else None


def find_suspects(use: WordUse, accepted: frozenset[str], cache: Cache) -> dict[str, Suspect]:
    """Keyed by the word in lower case."""

    def judge_for(words: list[str]) -> Callable[[str], Suspect | None]:
        listed = known_corrections(words, cache, "words")
        listed |= {wrong: [right] for wrong, right in _SELDOM_MEANT.items()}

        def judge(word: str) -> Suspect | None:
            if word in listed:
                return _listed(word, listed[word], use)
            return None if commonness(word) else _unlisted(word, use)

        return judge

    suspects = use.judgements.settle(use.uncommon - accepted, judge_for)
    for word in filter(use.spread, _WITH_APOSTROPHE.keys() - accepted):
        suspects[word] = Suspect(((_WITH_APOSTROPHE[word], 20),), "listed", 12 * bool(commonness(word)))
    return suspects
