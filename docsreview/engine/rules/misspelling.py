"""A word that is misspelt.

It finds three kinds:

- **Known misspellings**, from the list of the `typos` project: `recieve`. Among several corrections it chooses by the
  neighbouring words, and by what the file and the repository talk about.
- **Slips that no list has**: a string that no dictionary knows, that stands in at most three files, and that is one
  or two keys from a word which this repository or English uses often (`memtbale`, `HTLM`), or is two words run
  together (`ofthe`).
- **A missing apostrophe**: `doesnt`.

It is `sure` when the word has five letters or more, is written as a plain word, and one correction is far ahead of the
rest. In a heading it is never `sure`, because the fix changes an anchor.

It leaves alone the names of the file's own code, the repository's jargon, words built by rule (`unbuffered`,
`subclassing`, `hostname`), people's names, other languages, and a word that stands in quotes of its own or beside its
correction. British and American spelling are both right.
"""

from collections.abc import Iterator
from itertools import compress, count

from docsreview.engine.documents import Document, code_names, prose_tokens
from docsreview.engine.findings import Evidence, Finding
from docsreview.engine.paragraphs import in_case_of, is_translation, paragraphs_with
from docsreview.engine.repository import Repository
from docsreview.engine.rules.rule import Rule
from docsreview.engine.spelling.judging import judge
from docsreview.engine.spelling.other_tools import other_tools
from docsreview.engine.spelling.proper_names import find_misspelt_names
from docsreview.engine.spelling.suspects import Suspect, find_suspects
from docsreview.engine.spelling.word_use import WordUse
from docsreview.engine.vocabulary import prose_census

_REASONS = {
    "listed": "is a known misspelling of",
    "rare word": "is a rare word, and a known misspelling of",
    "unlisted": "is in no dictionary, and is a slip away from",
    "name": "is a slip away from a name that this repository often uses,",
}


def _locate(document: Document, suspects: dict[str, Suspect]) -> list[Finding]:
    findings = []
    by_piece = {token.strip("_") + ending: token.strip("_") for token in suspects for ending in ("", "'s", "\u2019s")}
    for paragraph in paragraphs_with(document, suspects.keys()):
        for index in compress(count(), map(by_piece.__contains__, paragraph.written)):
            piece, written = paragraph.piece(index), by_piece[paragraph.written[index]]
            suspect = suspects.get(written) or suspects[f"_{written}_"]
            if verdict := judge(document, paragraph, index, written, suspect):
                fix, *others = (in_case_of(written, correction) for correction in verdict.corrections)
                findings.append(
                    RULE.finding(
                        document,
                        paragraph.passage,
                        (piece.start, piece.start + len(written)),
                        fix,
                        sure=verdict.is_sure,
                        message=f"{written} {_REASONS[suspect.basis]} {fix}",
                        cause=f"{written} {fix}".lower(),
                        candidates=others,
                    )
                )
    return findings


def _extent(files: int) -> str:
    """Roughly, so that one more file does not change every finding of the word."""
    return ("1 file", "several files", "dozens of files", "hundreds of files")[
        (files > 1) + (files > 19) + (files > 199)
    ]


def _evidence(finding: Finding, use: WordUse) -> tuple[Evidence, ...]:
    counts = [(word, use.spread(word.lower())) for word in (finding.text, finding.fix or "", *finding.candidates)]
    text = ", ".join(f"{word}: {_extent(files)}" for word, files in counts if files)
    return (Evidence("In this repository's prose", text),) if text else ()


def check(repository: Repository) -> Iterator[Finding]:
    use, tools = WordUse(repository), repository.shared(other_tools)
    suspects = find_suspects(use, repository.settings.words | tools.words, repository.cache)
    by_token = {token: suspect for word, suspect in suspects.items() for token in use.tokens(word)}
    by_token |= find_misspelt_names(repository, use)
    files = repository.shared(prose_census).files_with(by_token.keys(), RULE.name)
    translations = repository.facts(is_translation)
    jobs = {
        path: {token: by_token[token] for token in tokens} for path, tokens in files.items() if path not in translations
    }
    for findings in repository.each(_locate, jobs).values():
        for finding in findings:
            yield finding._replace(evidence=_evidence(finding, use))


RULE = Rule("misspelling", "typo", __doc__, (code_names, prose_tokens, is_translation), check)
