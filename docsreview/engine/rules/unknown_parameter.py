"""A documented parameter that is not in the signature.

```python
def underline(text, character):
    '''Print text with a line below it.

    Args:
        text: The text to print.
        symbol: What the line is drawn with.
    '''
```

`symbol` is not a parameter, and `character` is the only one without an entry, so the fix is `character`.

It reads Google, NumPy and Sphinx docstrings, Sphinx's `function`, `method` and `class` directives, the `@param` of
Doxygen, Javadoc and JSDoc, and the lists under rustdoc's `# Arguments`. A class's docstring is compared with its
constructor or its fields. A name that has two entries while another has none is reported too, and so are
a keyword that a Python example passes to its own subject, and a name that rustdoc quotes in place of a parameter.

## When it is sure

When the documented name is a slip for exactly one undocumented parameter: a letter or two, a plural, or its case.
A rename that rests on position alone is `likely`, since the description may be out of date as well.

## What it leaves alone

- A parameter without documentation.
- Names that `**kwargs`, `...rest`, a destructured or unnamed parameter, a base class or a decorator may take,
  unless the name is a slip for an undocumented one.
- Properties, fixtures, `@callback` and `@typedef` comments, which describe some other callable.
- An entry that starts with a sentence in place of a name.
"""

from collections.abc import Iterator, Sequence

from docsreview.engine.documents import Document, tokens_of
from docsreview.engine.findings import Finding
from docsreview.engine.names.declarations import Parameter
from docsreview.engine.names.definitions import declaration_evidence
from docsreview.engine.names.languages import source_of
from docsreview.engine.names.parameter_mentions import StrayMention, keyword_strays, quoted_strays
from docsreview.engine.names.signatures import Documented, documented_signatures
from docsreview.engine.names.spelling import key_of, words_of
from docsreview.engine.names.styles import Entry
from docsreview.engine.nearness import edits_between
from docsreview.engine.readers.languages import PYTHON, RUST
from docsreview.engine.regexes import regex
from docsreview.engine.rules.rule import Rule, collected

_RECEIVERS = ("self", "cls")
_NOT_NAMES = frozenset(
    """the an this that if to of is are for or and in whether when with optional note notes example examples default
    defaults returns return none void see todo warning true false where eg ie http https""".split()  # noqa: SIM905
)
_CATCH_ALLS = ("args", "kwargs", "kwds", "kw", "kwarg", "varargs")
_RETURNS_A_FUNCTION = regex(r"return (?:async )?(?:function|\([^()]*\) =>|\w+ =>)|\n\s+def ")
# Only in Rust is it the habit to quote each parameter in a sentence. Elsewhere, backticks hold formulas as well.
_STRAY_FINDERS = {PYTHON: keyword_strays, RUST: quoted_strays}
_FEW_PARAMETERS = 4
_MOST_PARAMETERS = 300


def _is_slip(documented: str, name: str) -> bool:
    one, other = key_of(documented), key_of(name)
    if one == other or sorted(words_of(documented)) == sorted(words_of(name)):
        return True
    shortest = min(len(one), len(other))
    numbers = [[word for word in words_of(each) if word.isdigit()] for each in (documented, name)]
    return shortest >= 3 and numbers[0] == numbers[1] and edits_between(one, other) <= (1 if shortest < 8 else 2)


def _is_related(documented: str, name: str) -> bool:
    """One has the other's words and more, or abbreviates it."""
    one, other = set(words_of(documented)), set(words_of(name))
    short, long = sorted((key_of(documented), key_of(name)), key=len)
    letters = iter(long)
    return one <= other or other <= one or (short[:1] == long[:1] and all(each in letters for each in short))


def _is_prose(entry: Entry, text: str) -> bool:
    name = entry.name
    if name.lower() in _NOT_NAMES:
        return True
    is_labelled = ":" in text[entry.about.start : entry.about.start + 3]
    return (name.istitle() and len(name) > 1) or (name == "a" and not is_labelled)


def _strays(documented: Documented, names: set[str]) -> list[Entry]:
    """The entries for no parameter, and those that repeat an earlier one's name."""
    strays, seen = [], set()
    for entry in documented.entries:
        if entry.name not in names or (entry.name, entry.is_type_field) in seen:
            strays.append(entry)
        seen.add((entry.name, entry.is_type_field))
    return strays


def _by_spelling(strays: list[Entry], missing: list[Parameter]) -> dict[Entry, str]:
    renames: dict[Entry, str] = {}
    for entry in strays:
        slips = [each.name for each in missing if _is_slip(entry.name, each.name)]
        if len(slips) == 1 and slips[0] not in renames.values() and entry.name not in _CATCH_ALLS:
            renames[entry] = slips[0]
    return renames


def _by_elimination(documented: Documented, strays: list[Entry], missing: list[Parameter]) -> dict[Entry, str]:
    if documented.declaration.is_open:
        starred = {each.stars: each.name for each in missing if each.stars}
        return {each: starred[each.stars] for each in strays if each.stars in starred and each.name not in _CATCH_ALLS}
    order = [each.name for each in documented.declaration.parameters or () if each.name not in _RECEIVERS]
    entries = [each for each in documented.entries if not each.is_type_field]
    renames: dict[Entry, str] = {}
    for entry in strays:
        related = [each.name for each in missing if _is_related(entry.name, each.name)]
        in_its_place = order[entries.index(entry)] if len(order) == len(entries) else None
        if len(strays) > 1 and in_its_place and in_its_place[:3].lower() != entry.name[:3].lower():
            in_its_place = None
        # In a long list, one that was dropped and one that was added far from it have nothing to do with each other.
        if len(strays) == len(missing) == 1 and len(order) <= _FEW_PARAMETERS:
            in_its_place = missing[0].name
        if len(related) == 1 and related[0] not in renames.values():
            renames[entry] = related[0]
        elif in_its_place and any(each.name == in_its_place for each in missing):
            renames[entry] = in_its_place
    return renames


def _mismatches(documented: Documented) -> Iterator[tuple[Entry, str | None, bool, list[str]]]:
    """Each wrong entry, with its fix, whether that is sure, and the undocumented parameters."""
    passage, declaration, entries = documented
    parameters = declaration.parameters or ()
    names = {each.name for each in parameters}
    strays = _strays(documented, names)
    if not strays or len(entries) + len(parameters) > _MOST_PARAMETERS:
        return
    listed = {each.name for each in entries if not each.is_type_field}
    missing = [each for each in parameters if each.name and each.name not in (*listed, *_RECEIVERS)]
    body = declaration.body()
    elsewhere = set(tokens_of(declaration.head)) - names
    if declaration.is_open or declaration.kind == "type" or _RETURNS_A_FUNCTION.search(body):
        elsewhere.update(tokens_of(body))
    if "arguments" in body:  # JavaScript's way to take any.
        documented = documented._replace(declaration=(declaration := declaration._replace(is_open=True)))
    # Leading underscores only say that the body has no use for it.
    spelt = {name.strip("_") for name in names}
    strays = [
        each
        for each in strays
        if each.name in names or not (each.name in (*elsewhere, *_RECEIVERS) or each.name.strip("_") in spelt)
    ]
    described = [each for each in strays if not each.is_type_field and not passage.is_in_sample(each.start)]
    slips = _by_spelling([each for each in described if each.name not in names], missing)
    rest = [each for each in described if each not in slips and not _is_prose(each, passage.body)]
    missing = [each for each in missing if each.name not in slips.values()]
    renames = _by_elimination(documented, rest, missing)
    others = [each.name for each in missing]
    for entry, fix in slips.items():
        # Another first letter often makes another parameter, as with `lhs` and `rhs`.
        yield entry, fix, entry.name[0].lower() == fix[0].lower() and (bool(entry.stars) or not declaration.is_open), []
    for entry in rest:
        if entry in renames or not (declaration.is_open or entry.name in names or entry.is_keyword):
            yield entry, renames.get(entry), False, others
    yield from _type_fields(documented, [each for each in strays if each.is_type_field], slips | renames)


def _type_fields(
    documented: Documented, strays: list[Entry], renames: dict[Entry, str]
) -> Iterator[tuple[Entry, str | None, bool, list[str]]]:
    """A `:type name:` belongs to the `:param name:` before it."""
    entries = documented.entries
    typed = {each.name for each in entries if each.is_type_field}
    names = {each.name for each in documented.declaration.parameters or ()}
    for entry in strays:
        before = entries[max(0, entries.index(entry) - 1)]
        if before.name == entry.name and before in renames:
            yield entry, renames[before], False, []
        elif not before.is_type_field and before.name in names - typed:
            yield entry, before.name, False, []


def _finding(document: Document, stray: StrayMention, is_sure: bool = False, others: Sequence[str] = ()) -> Finding:
    passage, declaration, span, fix = stray
    name = passage.raw[slice(*span)]
    if any(each.name == name for each in declaration.parameters or ()):
        message = f"{name} is documented twice, and {fix} not at all"
    else:
        message = f"{declaration.name} has no parameter {name}" + (f"; it has {fix}" if fix else "")
    return RULE.finding(
        document,
        passage,
        span,
        fix,
        sure=is_sure,
        message=message,
        cause=f"{document.path} {name} {fix}",
        candidates=[other for other in others if other != fix],
        evidence=[declaration_evidence(document, declaration.name, declaration.offset)],
    )


def unknown_parameters(document: Document) -> list[Finding]:
    listed = [
        _finding(document, StrayMention(documented.passage, documented.declaration, entry.span, fix), is_sure, others)
        for documented in document.fact(documented_signatures)
        for entry, fix, is_sure, others in _mismatches(documented)
    ]
    source = source_of(document)
    find_strays = _STRAY_FINDERS.get(source[0].language) if source else None
    return [*listed, *(_finding(document, stray) for stray in (find_strays(document) if find_strays else ()))]


RULE = Rule("unknown-parameter", "identifier", __doc__, (unknown_parameters,), collected(unknown_parameters))
