"""A name that the code once had.

```markdown
Call `load_settings()` first.
```

> load_settings was renamed to read_settings in 4f2a91c (Rename the settings loader)

The name must be in no code today, and must have been defined, not merely used, in the repository's own source.
The fix is the name that the commit put in its place, if that still exists.

About 500 commits of the first-parent history are read, in a few long stretches. A name that came and went within
one stretch is not seen, nor is a rename that is not yet committed. A shallow clone just gives less.

## When it is sure

When the commit changed a function's or a type's own declaration to one new name, and nothing else rivals it.

## What it leaves alone

- Changelogs, release notes, migration guides and proposals.
- Sentences about the past: "renamed", "deprecated", "no longer", and those that give the new name as well.
- Names that a sample defines for itself, and names that only tests had.
"""

from collections.abc import Iterator

from docsreview.engine.documents import Document
from docsreview.engine.findings import Evidence, Finding
from docsreview.engine.names import suspects
from docsreview.engine.names.definitions import DECLARED, TYPED, find_definitions, with_definition
from docsreview.engine.names.mentions import mentions_of, tells_history
from docsreview.engine.names.removals import Removal, removals_of, traces_of
from docsreview.engine.names.spelling import is_compound
from docsreview.engine.repository import Repository
from docsreview.engine.rules.rule import Rule
from docsreview.engine.vocabulary import real_names


def _locate(document: Document, names: list[str]) -> list[tuple[Finding, str]]:
    """Each mention as a finding that still lacks its history, with the text around it."""
    mentions = [each for each in mentions_of(document, names) if not (each.is_fragment or each.is_file_name)]
    introduced = {each.name for each in mentions if each.is_introduced}
    return [
        (finding._replace(place=each.place), each.surroundings())
        for each in mentions
        if each.name not in introduced and not each.is_about_the_past
        for finding in [RULE.finding(document, each.passage, each.span, None, sure=False, message="", cause=each.name)]
    ]


def _with_history(finding: Finding, removal: Removal, successors: list[str]) -> Finding:
    name, commit = finding.text, removal.commit[:10]
    fate = f"renamed to {successors[0]}" if successors else "removed"
    return finding._replace(
        fix=successors[0] if successors else None,
        candidates=tuple(successors[1:]),
        confidence="sure" if removal.certainty == DECLARED and len(removal.successors) == 1 else "likely",
        message=f"{name} was {fate} in {commit}",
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
    removals = removals_of(repository, {finding.text: traces[finding.text] for finding, _ in located})
    real = repository.shared(real_names)
    successors = {name: [new for new in removal.successors if new in real] for name, removal in removals.items()}
    places = find_definitions(repository, {names[0] for names in successors.values() if names}, RULE.name)
    for finding, surroundings in located:
        if not (removal := removals.get(finding.text)):
            continue
        new = successors[finding.text]
        if new and new[0] not in surroundings:
            yield with_definition(_with_history(finding, removal, new), new[0], places.get(new[0]))
        elif not new and removal.certainty >= TYPED:
            yield _with_history(finding, removal, new)


RULE = Rule("removed-name", "identifier", __doc__, suspects.COLLECTORS, check)
