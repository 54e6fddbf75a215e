"""The names in the code and the words in the prose, across the repository."""

from collections import Counter
from collections.abc import Set

from docsreview.engine.documents import Document
from docsreview.engine.repository import Repository


# One string for each file pickles many times faster than its set would.
def code_names(document: Document) -> str:
    return " ".join(document.names)


def prose_tokens(document: Document) -> str:
    return " ".join(document.distinct_tokens)


def real_names(repository: Repository) -> set[str]:
    """Every token of code, data and plain strings. Standing in comments does not make a name real."""
    names: set[str] = set()
    for text in repository.facts(code_names).values():
        names.update(text.split())
    return names


def token_spread(repository: Repository) -> Counter[str]:
    """In how many files' prose each token stands."""
    spread = Counter[str]()
    for text in repository.facts(prose_tokens).values():
        spread.update(text.split())
    return spread


def files_with_tokens(repository: Repository, tokens: Set[str]) -> dict[str, list[str]]:
    """For each file whose prose has any of `tokens`, those that it has, sorted."""
    if not tokens:
        return {}
    wanted = set(tokens)
    found = ((path, wanted.intersection(text.split())) for path, text in repository.facts(prose_tokens).items())
    return {path: sorted(own) for path, own in found if own}
