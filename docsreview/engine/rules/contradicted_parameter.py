"""A documented type or default that contradicts the signature.

```python
def stamp(copies: int, margin: float = 0.5):
    '''Print some labels.

    Args:
        copies (bytes): How many to print.
        margin (float): The space around each. Defaults to 0.25.
    '''
```

The fixes are `int` and `0.5`. Both are compared by meaning: `str, optional` agrees with `Optional[str]`, `list` with
`Sequence[int]`, `int` with `float`, and `1e-3` with `0.001`.

## When it is sure

Never. The two disagree, but it may be the code that is wrong.

## What it leaves alone

- Any type that is not built in, since it may be an alias or a subclass of the other.
- A default that is not a plain number, string or truth value on both sides.
- A default of `None`, `-1` or an empty string in the code, which often stands for one that is worked out later.
- A default that is given with a unit, a condition or a formula.
"""

import re
from collections.abc import Iterator

from docsreview.engine.documents import Document
from docsreview.engine.findings import Finding
from docsreview.engine.names.declarations import Parameter
from docsreview.engine.names.definitions import declaration_evidence
from docsreview.engine.names.signatures import documented_signatures
from docsreview.engine.names.styles import Entry
from docsreview.engine.regexes import regex
from docsreview.engine.rules.rule import Rule, collected

_SPELLINGS = {
    "text": "str string",
    "bytes": "bytes bytearray",
    "truth": "bool boolean",
    "number": "int integer float double number",
    "sequence": "list tuple sequence set",
    "mapping": "dict mapping dictionary",
}
_MEANINGS = {word: meaning for meaning, words in _SPELLINGS.items() for word in words.split()}
_MARKUP = regex(r":\w+:|\btyping\.|[`*~]")
_ARGUMENTS = regex(r"\[[^\[\]]*\]")
_WRAPPER = regex(r"\b(?:Optional|Union)\[")
_QUALIFIER = regex(r",\s*\*?(?:optional|default|required|keyword)\b.*", re.IGNORECASE | re.DOTALL)
_JOINING_WORDS = frozenset({"or", "none", "null", "undefined"})
_VALUE = r"""-?\d+(?:\.\d+|\.(?=[`)]))?(?:[eE][-+]?\d+)?|[Tt]rue|[Ff]alse|None|"[^"\n]*"|'[^'\n]*'"""
_LITERAL = regex(_VALUE)
_DEFAULT = regex(
    rf"""[Dd]efaults?(?:[ ]value)?(?:\s+(?:to|is)\s|[ ]?[:=]|[ ])\s*(?::\w+:)?(`*)(?P<value>{_VALUE})\1
        (?:\)(?=[:.]|\s*\Z|[ ]*\n)|\.(?=\s|\Z)|\s*\Z|(?P<line_end>[ ]*\n))""",
    re.VERBOSE,
)
_JSDOC_DEFAULT = regex(rf"\s*=\s*(?P<value>{_VALUE})\]")
_PLACEHOLDERS = ("None", "-1", '""', "''")


def _meanings(written: str) -> set[str] | None:
    """None unless every alternative is a built-in type."""
    text = _WRAPPER.sub("", _MARKUP.sub("", written))
    while (shorter := _ARGUMENTS.sub("", text)) != text:
        text = shorter
    words = set(re.findall(r"[^\s,|\]=]+", text.lower())) - _JOINING_WORDS
    return {_MEANINGS[word] for word in words} if words and words <= _MEANINGS.keys() else None


def _wrong_type(text: str, entry: Entry, parameter: Parameter) -> tuple[tuple[int, int], str] | None:
    if not entry.type or not parameter.annotation or parameter.stars:
        return None
    written = _QUALIFIER.sub("", text[slice(*entry.type)])
    if written == parameter.annotation:
        return None
    documented, declared = _meanings(written), _meanings(parameter.annotation)
    if not documented or not declared or documented & declared:
        return None
    # When the default sides with the docs, it is the annotation that is wrong.
    if _LITERAL.fullmatch(parameter.default) and _meaning_of_value(parameter.default)[0] in documented:
        return None
    bare = re.search(r"(?::\w+:)?`*([^`]*[^`\s])", written.lstrip())
    assert bare
    if written.count("`") > 4 or written[len(written) - len(written.lstrip()) + bare.end() :].strip("` "):
        return None
    start = entry.type.start + len(written) - len(written.lstrip())
    fix = re.sub(r"^Optional\[(.*)\]$|^(.*) \| None$", r"\1\2", " ".join(parameter.annotation.split()))
    return (start + bare.start(1), start + bare.end(1)), fix


def _meaning_of_value(written: str) -> tuple[str, float | str]:
    if written[0] in "\"'":
        text = written[1:-1]
        return _meaning_of_value(text) if _LITERAL.fullmatch(text) else ("text", text.lower())
    if written[-1].isalpha():
        return ("none", "") if written == "None" else ("truth", written.lower())
    return "number", float(written)


def _wrong_default(text: str, entry: Entry, parameter: Parameter) -> tuple[tuple[int, int], str] | None:
    declared = parameter.default
    if declared in _PLACEHOLDERS or not _LITERAL.fullmatch(declared) or "\\" in declared:
        return None
    stated = _JSDOC_DEFAULT.match(text, *entry.about)
    if not stated and text[slice(*entry.about)].lower().count("default") == 1:
        stated = _DEFAULT.search(text, *entry.about)
        # Only the line with the type may end without a full stop: elsewhere the sentence goes on.
        if stated and stated["line_end"] and not (entry.type and stated.start() < entry.type.end):
            return None
    if not stated:
        return None
    written = stated["value"]
    (kind, value), (declared_kind, declared_value) = _meaning_of_value(written), _meaning_of_value(declared)
    if value == declared_value or kind not in (declared_kind, "none"):
        return None
    keeps_quotes = kind == "text" and written[0] not in declared[1:-1]
    return stated.span("value"), written[0] + declared[1:-1] + written[0] if keeps_quotes else declared


def _contradictions(document: Document) -> Iterator[Finding]:
    for passage, declaration, entries in document.fact(documented_signatures):
        parameters = {each.name: each for each in declaration.parameters or ()}
        starts = [entry.about.start for entry in entries]
        for entry in entries:
            if not (parameter := parameters.get(entry.name)) or not (parameter.default or parameter.annotation):
                continue
            for what, compare in (("type", _wrong_type), ("default", _wrong_default)):
                # What is said of several parameters at once need not hold for each.
                if (wrong := compare(passage.body, entry, parameter)) and starts.count(entry.about.start) == 1:
                    span, fix = wrong
                    yield RULE.finding(
                        document,
                        passage,
                        span,
                        fix,
                        sure=False,
                        message=f"In {declaration.name}, the {what} of {entry.name} is {fix}",
                        cause=f"{document.path} {entry.name} {fix}",
                        evidence=[declaration_evidence(document, declaration.name, declaration.offset)],
                    )


def contradicted_parameters(document: Document) -> list[Finding]:
    return list(_contradictions(document))


RULE = Rule(
    "contradicted-parameter", "identifier", __doc__, (contradicted_parameters,), collected(contradicted_parameters)
)
