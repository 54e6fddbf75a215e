"""A doc comment that opens with another name than that of its declaration.

```go
// PushBack adds a job at the start.
func (q *Queue) PushFront(job int) { ... }
```

By convention, a Go doc comment opens with the name of what it documents, so any other name there is a slip, an old
name, or was copied from a neighbour. Protocol Buffers follow the same habit. In other languages, the opening name is
reported only when it shares most of its words with the declaration's.

## When it is sure

In Go, when the opening name is no longer in the file's code, and shares most of its words with the right one.
A comment that was copied from a neighbour is `likely`, since the rest of it may need a change too.

## What it leaves alone

- A comment that opens with an ordinary word, such as "Returns" or "Helper".
- A name that the declaration itself uses, such as its receiver's type.
- A comment that goes on to give the declaration's own name.
- A field that is documented under its name in JSON, or a comment that heads a group of constants.
"""

from docsreview.engine.documents import Document, tokens_of
from docsreview.engine.findings import Finding
from docsreview.engine.names.declarations import Declaration
from docsreview.engine.names.definitions import declaration_evidence
from docsreview.engine.names.languages import source_of
from docsreview.engine.names.near import allowed_edits, is_plural_of
from docsreview.engine.names.siblings import shared_part
from docsreview.engine.names.spelling import is_compound, key_of, words_of
from docsreview.engine.nearness import edits_between
from docsreview.engine.readers.languages import GO, PROTOBUF
from docsreview.engine.regexes import regex
from docsreview.engine.rules.rule import Rule, collected

_VERB = r"(?:[a-z]++(?<=[a-rtv-z]s)(?<! as)(?<!this)|will|can|should|must)\b"
_OPENING = regex(rf"""(?://++|/\*++|\"{{3}})[\s*]*+([A-Za-z_]\w++)(?:\(\))? {_VERB}""")
_DECLARED = regex(r"\n(?:func (?:\([^()\n]*+\) )?|type |[ \t]*+rpc )(\w+)")


def _is_slip(opening: str, name: str) -> bool:
    return edits_between(key_of(opening), key_of(name)) <= min(2, allowed_edits(name)) and len(name) > 4


def _declared_names(document: Document) -> set[str]:
    return set(_DECLARED.findall(document.text))


def _is_wrong_by_convention(document: Document, opening: str, declaration: Declaration) -> bool:
    name = declaration.name
    if declaration.kind == "value":
        is_restyled = key_of(opening) == key_of(name) or is_plural_of(opening, name) or opening in name
        return (
            is_compound(opening) and not is_restyled and (_is_slip(opening, name) or shared_part(opening, name) > 0.6)
        )
    is_declared = opening in document.fact(_declared_names)
    if not is_compound(opening):
        return is_declared and opening != "Test" and opening.lower() not in words_of(name)
    return is_declared or _is_slip(opening, name) or shared_part(opening, name) > 0


def _is_wrong_by_likeness(opening: str, declaration: Declaration) -> bool:
    name = declaration.name
    return (
        is_compound(opening)
        and key_of(opening) not in key_of(name)
        and key_of(name) not in key_of(opening)
        and opening[0].isupper() == name[:1].isupper()
        and shared_part(opening, name) > 0.6
        and not opening.endswith("_t")  # C gives a struct and its typedef two names.
        and opening not in declaration.body()
    )


def wrong_subjects(document: Document) -> list[Finding]:
    if not (source := source_of(document)):
        return []
    reading, syntax = source
    parts, has_convention = reading.parts, reading.language in (GO, PROTOBUF)
    findings = []
    for index in reading.places:
        if not (found := _OPENING.match(parts[index])):
            continue
        opening = found[1]
        if f" {opening}(" in parts[index + 1][:200] or not (has_convention or is_compound(opening)):
            continue
        if not (declaration := syntax.declaration_beside(reading, index)):
            continue
        name = declaration.name
        if name in ("", "_", "init", "main") or opening in tokens_of(declaration.head):
            continue
        if is_compound(name) and name in tokens_of(parts[index]):
            continue
        if has_convention:
            is_wrong = _is_wrong_by_convention(document, opening, declaration)
        else:
            is_wrong = _is_wrong_by_likeness(opening, declaration)
        if is_wrong:
            is_close = _is_slip(opening, name) or shared_part(opening, name) > 0.6
            findings.append(
                RULE.finding(
                    document,
                    reading.passage_of_part(index),
                    found.span(1),
                    name,
                    sure=has_convention and is_close and declaration.kind != "value" and opening not in document.names,
                    message=f"This comment documents {name}, not {opening}",
                    cause=f"{opening} {name}",
                    evidence=[declaration_evidence(document, name, declaration.offset)],
                )
            )
    return findings


RULE = Rule("wrong-subject", "identifier", __doc__, (wrong_subjects,), collected(wrong_subjects))
