"""The names that the prose mentions and the code lacks."""

from collections import Counter
from collections.abc import Mapping
from itertools import filterfalse

from docsreview.engine.documents import Document, code_names, prose_tokens, tokens_of
from docsreview.engine.english.lexicon import is_english
from docsreview.engine.names.mentions import marked_words
from docsreview.engine.names.spelling import is_compound
from docsreview.engine.readers.languages import JAVASCRIPT
from docsreview.engine.readers.source import SourceReading
from docsreview.engine.regexes import regex
from docsreview.engine.repository import Repository
from docsreview.engine.vocabulary import prose_census, real_names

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


def _may_be_a_name(token: str) -> bool:
    return _SHORTEST <= len(token) <= _LONGEST and not (token[0] == "_" and _EMPHASIS.fullmatch(token))


def _compounds(tokens: Mapping[str, int]) -> Counter[str]:
    return Counter(filter(_may_be_a_name, filter(is_compound, tokens)))


def _is_no_word(token: str) -> bool:
    return token.isalpha() and _may_be_a_name(token) and not is_english(token.lower()) and not is_compound(token)


def marked_nonwords(document: Document) -> list[str]:
    """Names of one word, which only their markup tells from English."""
    return sorted(filter(_is_no_word, document.distinct_tokens.intersection(document.fact(marked_words).split())))


COLLECTORS = code_names, prose_tokens, marked_words, marked_nonwords, jsdoc_names


def unknown_names(repository: Repository) -> dict[str, list[str]]:
    """For each file, sorted, the code-like names in its prose that are neither in any code nor in any path."""
    census, real = repository.shared(prose_census), real_names(repository)
    declared = {
        *tokens_of(" ".join(repository.tree.entries)),
        *" ".join(repository.facts(jsdoc_names).values()).split(),
    }
    compounds = set(filterfalse(real.__contains__, census.derived(_compounds).counts)) - declared
    files = census.files_with(compounds, "unknown names")
    for path, marked in repository.facts(marked_nonwords).items():
        if words := [word for word in marked if word not in real and word not in declared]:
            files[path] = sorted([*files.get(path, ()), *words])
    return dict(sorted(files.items()))
