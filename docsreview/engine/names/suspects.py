"""The names that the prose mentions and the code lacks."""

from docsreview.engine.documents import tokens_of
from docsreview.engine.english.lexicon import is_english
from docsreview.engine.names.mentions import marked_words
from docsreview.engine.names.spelling import is_compound
from docsreview.engine.repository import Repository
from docsreview.engine.vocabulary import code_names, files_with_tokens, prose_tokens, real_names, token_spread

COLLECTORS = code_names, prose_tokens, marked_words
_SHORTEST, _LONGEST = 4, 100


def unknown_names(repository: Repository) -> dict[str, list[str]]:
    """For each file, sorted, the code-like names in its prose that are neither in any code nor in any path."""
    unknown = repository.shared(token_spread).keys() - repository.shared(real_names)
    unknown.difference_update(tokens_of(" ".join(repository.tree.entries)))
    unknown = {name for name in unknown if _SHORTEST <= len(name) <= _LONGEST}
    compounds = set(filter(is_compound, unknown))
    files = files_with_tokens(repository, compounds)
    plain = unknown - compounds
    for path, marked in repository.facts(marked_words).items():
        if words := [word for word in plain.intersection(marked.split()) if not is_english(word.lower())]:
            files[path] = sorted([*files.get(path, ()), *words])
    return dict(sorted(files.items()))
