"""The names that the prose mentions and the code lacks."""

from docsreview.engine.documents import Document, tokens_of
from docsreview.engine.english.lexicon import is_english
from docsreview.engine.names.mentions import marked_words
from docsreview.engine.names.spelling import is_compound
from docsreview.engine.readers.languages import JAVASCRIPT
from docsreview.engine.readers.source import SourceReading
from docsreview.engine.regexes import regex
from docsreview.engine.repository import Repository
from docsreview.engine.vocabulary import code_names, files_with_tokens, prose_tokens, real_names, token_spread

_DEFINED_IN_JSDOC = regex(
    r"@(?:(?:typedef|property|template)(?: +\{[^@]{0,2000}?\})?"
    r"|callback|name|event)[\s*]+\[?([\w, ]+)|@import\s+\{([^{}]+)"
)
_SHORTEST, _LONGEST = 4, 100
_EMPHASIS = regex(r"_[A-Za-z0-9]+_|__[A-Z]\w*__")


def jsdoc_names(document: Document) -> str:
    """JavaScript declares its types in comments, so these are as real as any in the code."""
    reading = document.reading
    if not isinstance(reading, SourceReading) or reading.language is not JAVASCRIPT:
        return ""
    declared = (one.partition(" ")[0] + other for one, other in _DEFINED_IN_JSDOC.findall(reading.prose))
    return " ".join(sorted(set(tokens_of(" ".join(declared)))))


COLLECTORS = code_names, prose_tokens, marked_words, jsdoc_names


def unknown_names(repository: Repository) -> dict[str, list[str]]:
    """For each file, sorted, the code-like names in its prose that are neither in any code nor in any path."""
    unknown = repository.shared(token_spread).keys() - repository.shared(real_names)
    unknown.difference_update(tokens_of(" ".join(repository.tree.entries)))
    unknown.difference_update(" ".join(repository.facts(jsdoc_names).values()).split())
    unknown = {name for name in unknown if _SHORTEST <= len(name) <= _LONGEST and not _EMPHASIS.fullmatch(name)}
    compounds = set(filter(is_compound, unknown))
    files = files_with_tokens(repository, compounds)
    plain = unknown - compounds
    for path, marked in repository.facts(marked_words).items():
        if words := [
            word for word in plain.intersection(marked.split()) if word.isalpha() and not is_english(word.lower())
        ]:
            files[path] = sorted([*files.get(path, ()), *words])
    return dict(sorted(files.items()))
