"""A Python annotation or `# type:` comment with a type that does not exist, or that was copied from a sibling.

```python
def shrink2d(grid, size):
    # type: (Gird, Extent2) -> Grid

def blur2d(grid, size):
    # type: (Grid, Extent1) -> Grid
```

Nothing in the file is named `Gird`, while `Grid` is. And where the file's other 2-D and 3-D functions take `Extent2`
and `Extent3`, the `Extent1` of `blur2d` was left over from `blur1d`.

Unknown types are looked for where Python itself would not notice them: in type comments, in quoted annotations, and
in files with `from __future__ import annotations`.

## When it is sure

Never. Annotations are read while a program runs, by dataclasses, validators, serializers and compilers such as
TorchScript, which reads type comments too. A change to one can alter behaviour.

## What it leaves alone

- A type that is not imported but has no near name, since the fix is then an import.
- Files with `from ... import *`.
- A numbered type where fewer than two neighbours, or no more than half, follow the pattern.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from docsreview.engine.documents import Document
from docsreview.engine.findings import Finding
from docsreview.engine.names.annotations import Annotated, deferred_type_names, dimensioned_types
from docsreview.engine.names.definitions import definition_in, with_definition
from docsreview.engine.nearness import edits_between, within_edits
from docsreview.engine.readers.languages import PYTHON
from docsreview.engine.readers.passage import Passage
from docsreview.engine.readers.source import SourceReading
from docsreview.engine.rules.rule import Rule, collected


def _finding(document: Document, name: str, offset: int, fix: str, message: str) -> Finding:
    passage = Passage(offset, name, "annotation")
    finding = RULE.finding(document, passage, (0, len(name)), fix, sure=False, message=message, cause=f"{name} {fix}")
    return with_definition(finding, fix, definition_in(document, fix))


def _unknown_types(document: Document, reading: SourceReading) -> Iterator[Finding]:
    unbound, bound = deferred_type_names(reading, lambda name: _nearest(name, document.names))
    fixes = {name: _nearest(name, bound) for name in {name for name, _ in unbound}}
    for name, offset in unbound:
        if fix := fixes[name]:
            yield _finding(document, name, offset, fix, f"Nothing in this file is named {name}")


def _nearest(name: str, bound: set[str]) -> str | None:
    near = [each for each in within_edits(name, bound, 1 if len(name) < 9 else 2) if _is_slip(name, each)]
    return min(near, key=lambda each: (edits_between(name, each), each)) if near and len(name) > 2 else None


def _is_slip(name: str, other: str) -> bool:
    """`List` beside `list`, or `Extent3` beside `Extent2`, lacks an import."""
    return name[0] == other[0] and re.sub(r"\d", "", name) != re.sub(r"\d", "", other)


def _copied_types(document: Document, reading: SourceReading) -> Iterator[Finding]:
    families: dict[str, list[Annotated]] = defaultdict(list)
    for each in dimensioned_types(reading):
        families[each.pattern].append(each)
    for pattern, family in families.items():
        # The one-dimensional members agree with the pattern even when all were copied from them.
        agreeing = {each.owner for each in family if each.number == each.dimension != "1"}
        straying = [each for each in family if each.number != each.dimension and each.owner not in agreeing]
        if len(agreeing) < max(2, len({each.owner for each in straying}) + 1):
            continue
        written = {(each.owner, each.name) for each in family}
        for each in straying:
            fix = pattern.replace("#", each.dimension)
            sibling = each.owner.replace(each.dimension, each.number)
            if fix in document.names and (sibling, each.name) in written:
                message = f"{each.owner} has the type of {sibling}, where its neighbours follow their dimension"
                yield _finding(document, each.name, each.offset, fix, message)


def wrong_annotations(document: Document) -> list[Finding]:
    reading = document.reading
    if not isinstance(reading, SourceReading) or reading.language is not PYTHON:
        return []
    return [*_unknown_types(document, reading), *_copied_types(document, reading)]


RULE = Rule("wrong-annotation", "identifier", __doc__, (wrong_annotations,), collected(wrong_annotations))
