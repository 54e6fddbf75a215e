"""Text that was copied from a sibling and still describes it.

```python
def stretch2d(grid):
    '''Stretch a 2D grid.'''

def stretch3d(grid):
    '''Stretch a 2D grid.'''
```

It finds:

- A summary that two siblings share, with the name, the dimension or the word (`min` or `max`, `read` or `write`)
  of only one.
- An example, or a row in a table of results, that calls the sibling in place of its own subject.
- A message that two siblings share, and that names one of them.
- A null check whose string names another argument: `checkNotNull(executor, "command")`.
- A line that names the type of a neighbouring file, stands in that file too, and has no ground in this file's code.

## When it is sure

Never. More than the one word may have to change.

## What it leaves alone

- Tests, which are copied from one another on purpose.
- A wrapper or an alias, whose code uses the sibling.
- Text that names both, or that points to the sibling with "see" or "use".
"""

from collections.abc import Iterable, Iterator
from itertools import chain

from docsreview.engine.documents import Document, code_names, prose_tokens
from docsreview.engine.findings import Finding
from docsreview.engine.names import copies
from docsreview.engine.names.definitions import declaration_evidence
from docsreview.engine.names.languages import source_of
from docsreview.engine.names.sibling_files import copied_lines, copies_on_lines
from docsreview.engine.names.type_index import main_type
from docsreview.engine.repository import Repository
from docsreview.engine.rules.rule import Rule


def _findings(document: Document, found: Iterable[copies.Copy]) -> list[Finding]:
    return [
        RULE.finding(
            document,
            copy.passage,
            copy.span,
            copy.fix,
            sure=False,
            message=f"This belongs to {copy.subject}, but speaks of {copy.sibling}",
            cause=f"{document.path} {copy.subject} {copy.sibling}",
            evidence=[declaration_evidence(document, copy.subject, copy.offset)],
        )
        for copy in found
    ]


def copied_within_file(document: Document) -> list[Finding]:
    if document.role == "test" or not (source := source_of(document)):
        return []
    reading, syntax = source
    found = chain(
        copies.copied_summaries(reading, syntax),
        copies.copied_result_tables(document),
        copies.copied_examples(document, reading, syntax),
        copies.copied_messages(document, reading),
        copies.copied_argument_names(document),
    )
    return _findings(document, found)


def _copied_from_sibling_file(document: Document, argument: tuple[str, list[tuple[str, str]]]) -> list[Finding]:
    return _findings(document, copies_on_lines(document, *argument))


def check(repository: Repository) -> Iterator[Finding]:
    across_files = repository.each(_copied_from_sibling_file, copied_lines(repository))
    for findings in chain(repository.facts(copied_within_file).values(), across_files.values()):
        yield from findings


RULE = Rule("copied-text", "identifier", __doc__, (copied_within_file, main_type, code_names, prose_tokens), check)
