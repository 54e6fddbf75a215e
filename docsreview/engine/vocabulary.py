"""The names in the code and the words in the prose, across the repository."""

from collections import Counter
from collections.abc import Callable, Mapping, Set

from docsreview.engine.documents import Document, code_names, prose_tokens
from docsreview.engine.repository import Repository
from docsreview.engine.tallies import Tally

_FEW_TOKENS = 12


def _files_with_each_token(texts: Mapping[str, str]) -> Counter[str]:
    files = Counter[str]()
    for text in texts.values():
        files.update(text.split())
    return files


def _among(texts: Mapping[str, str], tokens: set[str]) -> dict[str, list[str]]:
    if len(tokens) > _FEW_TOKENS:
        return {path: sorted(own) for path, text in texts.items() if (own := tokens.intersection(text.split()))}
    found: dict[str, list[str]] = {}
    for token in sorted(tokens):
        whole = f" {token} "
        for path in [path for path, text in texts.items() if whole in text]:
            found.setdefault(path, []).append(token)
    return found


class Census(Tally):
    """In how many files each token stands, and in which."""

    def __init__(self, repository: Repository, collector: Callable[[Document], str]) -> None:
        self._name = f"census of {collector.__name__}"
        self._texts, self._former_texts = repository.facts(collector), repository.former_facts(collector)
        super().__init__(repository.cache, self._name, _files_with_each_token, self._texts, self._former_texts)

    def files_with(self, tokens: Set[str], use: str) -> dict[str, list[str]]:
        """For each file that has any of `tokens`, those that it has. Both are sorted. A check has each `use` once."""
        name, wanted = f"{self._name} for {use}", set(filter(self.counts.__contains__, tokens))
        kept = self._cache.table(name) if self._former_texts is not None else {}
        changed = self._former_texts or {}
        asked, known = kept.get("tokens", set()), kept.get("files", {})
        files = {path: own for path, own in known.items() if path not in changed}
        if dropped := asked - wanted:
            for path in [path for path, own in files.items() if not dropped.isdisjoint(own)]:
                files[path] = [token for token in files[path] if token not in dropped]
        fresh = _among({path: self._texts[path] for path in changed if path in self._texts}, wanted)
        # A token that is new to the repository stands only in the files that changed.
        seen = Counter(token for own in fresh.values() for token in own)
        elsewhere = {token for token in wanted - asked if seen[token] < self.counts[token]}
        for path, own in _among(self._texts, elsewhere).items():
            files[path] = sorted([*files[path], *own]) if path in files else own
        files = {path: own for path, own in sorted((files | fresh).items()) if own}
        self._cache.replace(name, {"tokens": wanted, "files": files}, is_changed=wanted != asked or files != known)
        return dict(files)


def code_census(repository: Repository) -> Census:
    return Census(repository, code_names)


def prose_census(repository: Repository) -> Census:
    return Census(repository, prose_tokens)


def real_names(repository: Repository) -> Set[str]:
    """Every token of code, data and plain strings. Standing in comments does not make a name real."""
    return repository.shared(code_census).counts.keys()


def has_name(repository: Repository, path: str, name: str) -> bool:
    return name in repository.tokens_in(path, code_names)
