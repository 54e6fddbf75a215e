"""A name that the code once had.

```markdown
Call `load_settings()` first.
```

> load_settings was renamed to read_settings in 4f2a91c (Rename the settings loader)

The name must be in no code today, and must have been defined, not merely used, in the repository's own source.
The fix is the name that the commit put in its place, if that still exists.

The last 340 to 400 commits of the first-parent history are read, in a few long stretches. A name that came and
went within one stretch is not seen, nor is a rename that is not yet committed. A shallow clone just gives less.

## When it is sure

When the commit changed a function's or a type's own declaration to one new name, and nothing else rivals it.

## What it leaves alone

- Changelogs, release notes, migration guides and proposals.
- Sentences about the past: "renamed", "deprecated", "no longer", and those that give the new name as well.
- Names that a sample defines for itself, and names that only tests had.
"""

from collections.abc import Iterator, Set
from posixpath import dirname
from typing import NamedTuple

from docsreview.engine.documents import Document, tokens_of
from docsreview.engine.findings import Evidence, Finding
from docsreview.engine.names import suspects
from docsreview.engine.names.definitions import DECLARED, TYPED, find_definitions, with_definition
from docsreview.engine.names.mentions import mentions_of, tells_history
from docsreview.engine.names.removals import DECLARATION_VOTES, Removal, removals_of, traces_of
from docsreview.engine.names.siblings import shared_part
from docsreview.engine.names.spelling import is_compound, words_of
from docsreview.engine.regexes import regex
from docsreview.engine.repository import Repository
from docsreview.engine.rules.rule import Rule
from docsreview.engine.vocabulary import real_names

_ANOTHER_LIBRARY = regex(r"\b(?:library|package|crate|third.party|provided by)\b|https?:")


class _Located(NamedTuple):
    finding: Finding
    """Still without its history. Never sure for a qualified name, which may be another library's."""
    surroundings: str
    is_pointed_at: bool
    """A sentence marks it as code, so the reader will go looking for it."""


def _locate(document: Document, names: list[str]) -> list[_Located]:
    mentions = [each for each in mentions_of(document, names) if not (each.is_fragment or each.is_file_name)]
    introduced = {each.name for each in mentions if each.is_introduced}
    # What a sample imports or qualifies may have moved to another library.
    in_samples = {each.name for each in mentions if each.is_in_sample or each.is_in_a_statement}
    located = []
    for each in mentions:
        if each.name not in introduced and not (each.is_about_the_past or each.is_in_a_string or each.is_disabled_code):
            finding = RULE.finding(
                document, each.passage, each.span, None, sure=not each.is_member, message="", cause=each.name
            )
            is_pointed_at = (each.is_quoted or each.is_called or each.is_linked) and each.name not in in_samples
            is_pointed_at &= not _ANOTHER_LIBRARY.search(each.surroundings())
            located.append(_Located(finding._replace(place=each.place), each.surroundings(), is_pointed_at))
    return located


def _successors(name: str, removal: Removal, real: Set[str]) -> list[str]:
    """Lines that merely follow one another can look like a rename, so one line alone needs a likeness too."""
    return [
        new
        for new, votes in removal.successors
        if new in real and (votes >= DECLARATION_VOTES or (is_compound(new) and shared_part(name, new) >= 0.5))
    ]


def _with_history(finding: Finding, removal: Removal, successors: list[str]) -> Finding:
    name, commit = finding.text, removal.commit[:10]
    fix = successors[0] if successors else None
    # A name that gained a word was often split in two, and either may be meant.
    is_plain_rename = fix and len(removal.successors) == 1 and len(words_of(fix)) == len(words_of(name))
    return finding._replace(
        fix=fix,
        candidates=tuple(successors[1:]),
        confidence=finding.confidence if is_plain_rename and removal.certainty == DECLARED else "likely",
        message=f"{name} was {f'renamed to {fix}' if fix else 'removed'} in {commit}",
        evidence=(
            Evidence(f"Commit {commit}", removal.subject),
            Evidence(f"Its last definition, in {removal.path}", removal.line),
        ),
    )


def check(repository: Repository) -> Iterator[Finding]:
    unknown = repository.shared(suspects.unknown_names)
    files = {path: list(filter(is_compound, names)) for path, names in unknown.items() if not tells_history(path)}
    traces = traces_of(repository, {name for names in files.values() for name in names})
    jobs = {path: traced for path, names in files.items() if (traced := [name for name in names if name in traces])}
    located = [each for found in repository.each(_locate, jobs).values() for each in found]
    removals = removals_of(repository, {each.finding.text: traces[each.finding.text] for each in located})
    real = real_names(repository)
    successors = {name: _successors(name, removal, real) for name, removal in removals.items()}
    places = find_definitions(repository, {names[0] for names in successors.values() if names}, RULE.name)
    for finding, surroundings, is_pointed_at in located:
        if not (removal := removals.get(finding.text)):
            continue
        new = successors[finding.text]
        # A short name of a variable is as likely to be a sentence's own shorthand.
        if not (is_pointed_at or removal.certainty == DECLARED or len(words_of(finding.text)) > 2):
            continue
        is_beside = dirname(finding.path) == dirname(removal.path)
        if new and new[0] not in tokens_of(surroundings):
            yield with_definition(_with_history(finding, removal, new), new[0], places.get(new[0]))
        elif not new and is_pointed_at and removal.certainty >= (TYPED if is_beside else DECLARED):
            yield _with_history(finding, removal, new)


RULE = Rule("removed-name", "identifier", __doc__, suspects.COLLECTORS, check, "unknown names")
