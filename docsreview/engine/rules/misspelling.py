"""A word that is misspelt."""

import re
from collections.abc import Iterator

from docsreview.engine.documents import Document
from docsreview.engine.english.known_misspellings import known_corrections
from docsreview.engine.findings import Finding
from docsreview.engine.repository import Repository
from docsreview.engine.rules.rule import Rule
from docsreview.engine.vocabulary import code_names, files_with_tokens, prose_tokens, real_names, token_spread

_WORD = re.compile(r"(?<![\w'])[a-z]+(?![\w'])")


def _locate(document: Document, suspects: dict[str, list[str]]) -> list[Finding]:
    return [
        RULE.finding(
            document,
            passage,
            word.span(),
            suspects[word[0]][0],
            sure=len(suspects[word[0]]) == 1,
            message=f"{word[0]} is a misspelling",
            cause=word[0],
        )
        for passage in document.passages_with(suspects)
        for word in _WORD.finditer(passage.plain)
        if word[0] in suspects
    ]


def check(repository: Repository) -> Iterator[Finding]:
    unknown = repository.shared(token_spread).keys() - repository.shared(real_names)
    corrections = known_corrections([word for word in unknown if word.isalpha() and word.islower() and len(word) > 3])
    files = files_with_tokens(repository, corrections.keys())
    jobs = {path: {word: corrections[word] for word in words} for path, words in files.items()}
    for findings in repository.each(_locate, jobs).values():
        yield from findings


RULE = Rule("misspelling", "typo", __doc__, (code_names, prose_tokens), check)
