"""Slips in the names of products and standards that the prose uses often, such as `PostgerSQL` or `HTLM`."""

from collections import Counter, defaultdict
from collections.abc import Mapping

from docsreview.engine.english.lexicon import commonness
from docsreview.engine.nearness import within_edits
from docsreview.engine.repository import Repository
from docsreview.engine.spelling.slips import slip_cost
from docsreview.engine.spelling.suspects import Suspect
from docsreview.engine.spelling.word_use import NAME_PART, RARE_SPREAD, WordUse
from docsreview.engine.vocabulary import prose_census, real_names

_TIMES_AS_COMMON = 8


def _is_slip(typed: str, meant: str, use: WordUse) -> bool:
    if typed.lower() == meant.lower():
        return False
    if typed.isupper():
        # Acronyms lie close together, so only swapped letters count.
        return slip_cost(typed, meant) == 0 and len(typed) == len(meant) and not commonness(typed.lower())
    changed = set(NAME_PART.findall(typed)) - set(NAME_PART.findall(meant))
    is_nonword = any(len(part) > 4 and not use.is_established(part.lower()) for part in changed)
    return is_nonword and slip_cost(typed.lower(), meant.lower()) <= 12


def _proper(tokens: Mapping[str, int]) -> Counter[str]:
    return Counter(token for token in tokens if len(token) > 3 and token.isalpha() and not token[1:].islower())


def find_misspelt_names(repository: Repository, use: WordUse) -> dict[str, Suspect]:
    """Keyed by the name as it is written."""
    census, names = repository.shared(prose_census), real_names(repository)
    spread, proper = census.counts, census.derived(_proper).counts
    frequent = defaultdict(list)
    for token in proper:
        if spread[token] >= _TIMES_AS_COMMON and token[0].isupper():
            frequent[token[:1]].append(token)
    suspects = {}
    for token in proper:
        if spread[token] <= RARE_SPREAD * 2 and token not in names and token[0] in frequent:
            near = (meant for meant in within_edits(token, frequent[token[0]], 1) if _is_slip(token, meant, use))
            meant = max(sorted(near), key=spread.__getitem__, default="")
            if spread[meant] >= _TIMES_AS_COMMON * spread[token]:
                suspects[token] = Suspect(((meant, 0),), "name", 0)
    return suspects
