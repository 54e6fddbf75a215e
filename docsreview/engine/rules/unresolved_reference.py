"""A qualified reference to something that its owner does not have.

```markdown
Call `Oven.set_temperatures()` before firing.
```

`Rack` has that method, but `Oven` has only `set_temperature`. The rule follows `Owner.member`, `a::b` and
`Owner#member` wherever they stand: in Sphinx roles, See Also lists, `{@link}`, rustdoc links, backticks and samples,
and the `from ... import` lines of Python samples. It follows base classes, traits, embedded types and re-exports.

With a near member, that is the fix. Without one, only a link or an import is reported, and only when all of the
owner's members are known. If a Python class or function is in another module, the fix is its real path.

## When it is sure

When the missing name exists nowhere in the repository, and differs from exactly one of the owner's by a misspelling.

## What it leaves alone

- Other libraries' modules and types.
- What a base class from another library, `__getattr__` or a macro may supply.
- What a subclass has, since docs often speak of the base for all of them.
- File names, hosts and settings that only look like references.
- Changelogs, migration guides and sentences about the past.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial

from docsreview.engine.documents import Document, code_names, tokens_of
from docsreview.engine.findings import Evidence, Finding
from docsreview.engine.names.definitions import (
    ASSIGNED,
    DECLARED,
    Definition,
    Search,
    definitions_among,
    find_definitions,
    with_definition,
)
from docsreview.engine.names.mentions import Mention, marked_words, tells_history
from docsreview.engine.names.modules import python_imports
from docsreview.engine.names.near import Likeness, is_plural_of
from docsreview.engine.names.references import (
    OWN_TYPE,
    Chain,
    Reference,
    distinct_references,
    documented_objects,
    references_in,
)
from docsreview.engine.names.resolution import Gap, Resolver
from docsreview.engine.names.spelling import is_compound
from docsreview.engine.names.type_index import declared_types
from docsreview.engine.readers.passage import Passage
from docsreview.engine.repository import Repository
from docsreview.engine.rules.rule import Rule
from docsreview.engine.vocabulary import has_name

_MOST_CANDIDATES = 3
_LONGEST_IMPORT = 700


def _is_credible(like: Likeness, missing: Mention, is_formal: bool) -> bool:
    if is_formal or like.slip == "misspelt":
        return True
    goes_on = missing.after.startswith((".", "::")) and missing.after.lstrip(".:")[:1].isalpha()
    if is_plural_of(missing.name, like.name):
        return missing.is_called or goes_on
    if like.slip in ("case", "convention"):  # A sentence may capitalise a word, or leave out an underscore.
        is_code = missing.is_called or missing.is_in_sample or is_compound(missing.name)
        return is_code and missing.name.strip("_") != like.name.strip("_")
    return like.slip != "word" and (not goes_on or is_plural_of(like.name, missing.name))


def _judge(document: Document, passage: Passage, reference: Reference, gap: Gap) -> Finding | None:
    chain, starts, is_import = reference
    name = chain[gap.at]
    whole = Mention(passage, starts[0], starts[-1] + len(chain[-1]))
    missing = Mention(passage, starts[gap.at], starts[gap.at] + len(name))
    is_imported = is_import or (whole.is_in_sample and whole.before.endswith(("from ", "import ")))
    is_formal = is_imported or whole.is_linked or chain[0] == OWN_TYPE
    if not is_formal and (whole.is_fragment or whole.is_in_a_string or whole.is_file_name or missing.is_suffix):
        return None
    if (
        whole.is_about_the_past
        or whole.is_about_the_future
        or missing.place == "annotation"
        or whole.is_introduced
        or (is_import and not (whole.is_in_sample or gap.near))
    ):
        return None
    near = [like for like in gap.near if _is_credible(like, missing, is_formal)]
    if not near and not (is_formal and gap.is_certain):
        return None
    if near and not (gap.is_certain or not gap.is_real_elsewhere):
        return None
    span, fix = missing.span, near[0].name if near else None
    if not near and gap.elsewhere and not is_imported:
        at, module = gap.elsewhere
        span, fix = (starts[0], starts[at] + len(chain[at])), ".".join((*module, chain[at]))
    owner = ".".join(chain[: gap.at]) if chain[0] != OWN_TYPE else "This type"
    is_sure = len(near) == 1 and near[0].slip == "misspelt" and not gap.is_real_elsewhere
    return RULE.finding(
        document,
        passage,
        span,
        fix,
        sure=is_sure,
        message=f"{owner} has no {name}",
        cause=f"{owner}.{name}",
        candidates=[like.name for like in near[1:]],
        evidence=[Evidence(f"{owner} is defined here", path=path) for path in gap.paths[:1] if not near],
    )


def _means_another_library(document: Document, owner: str, paths: tuple[str, ...]) -> bool:
    """The file imports or links the type from a place that is none of those which declare it here."""
    places = set(tokens_of(" ".join(paths))) | {"crate", "super", "self"}
    starts = document.occurrences.of(owner)
    text = "\n;".join(document.text[max(0, start - _LONGEST_IMPORT) : start + len(owner)] for start in starts)
    sources = re.findall(rf"(?:import |use |\]: \w*@?)([a-z][\w.:]*)(?:\{{[^;]{{0,500}}?)?\b{owner}\b", text)
    sources += re.findall(rf"from (\w+)[\w.]* import [^\n]*\b{owner}\b", text)
    return any(not places.issuperset(re.findall(r"\w+", source)[:2]) for source in sources)


def _locate(document: Document, gaps: dict[Chain, Gap]) -> list[Finding]:
    findings, means_another_library = [], cache(partial(_means_another_library, document))
    for passage in document.passages_with({chain[gap.at] for chain, gap in gaps.items()}):
        for reference in references_in(passage.body):
            if not (gap := gaps.get(reference.chain)) or not (finding := _judge(document, passage, reference, gap)):
                continue
            if gap.in_module or gap.at > 1 or not means_another_library(reference.chain[0], gap.paths):
                findings.append(finding)
    return findings


def _with_defined_candidates(
    resolver: Resolver, chain: Chain, gap: Gap, places: dict[Search, Definition]
) -> tuple[Gap, dict[str, Definition]]:
    """Most tokens inside a type are not its members."""
    defined = {}
    for like in gap.near[:_MOST_CANDIDATES]:
        place = places.get((gap.paths, like.name))
        if gap.in_module and (module := resolver.modules.path_of((*chain[: gap.at], like.name))):
            place = Definition(ASSIGNED, module, 1, "")
        # A package's own file only lists the names that it re-exports.
        if place and (place.certainty >= ASSIGNED or "/__init__." in place.path):
            defined[like.name] = place
    return gap._replace(near=tuple(like for like in gap.near if like.name in defined)), defined


def _subject_index(chain: Chain, gap: Gap) -> int:
    """Of the class, or else the function, that a path of modules leads to."""
    return next((at for at in range(gap.at, len(chain)) if chain[at][0].isupper()), len(chain) - 1)


def _may_be_formal(repository: Repository, path: str, chain: Chain, gap: Gap) -> bool:
    """Spares opening a file for a reference that has no fix, and is plainly neither a link nor an import."""
    name = chain[gap.at]  # The marked words leave out those of the file's code.
    return gap.in_module or name in repository.tokens_in(path, marked_words) or has_name(repository, path, name)


def check(repository: Repository) -> Iterator[Finding]:
    resolver = Resolver(repository)
    documented = set(" ".join(repository.facts(documented_objects).values()).split())
    unresolved = [
        (path, chain, gap)
        for path, chain, gap in resolver.gaps()
        if not tells_history(path) and (chain[gap.at] not in documented or (gap.near and gap.is_real_elsewhere))
    ]
    owned = {(gap.paths, like.name) for _, _, gap in unresolved for like in gap.near[:_MOST_CANDIDATES]}
    places = definitions_among(repository, sorted(owned), RULE.name)
    strayed = {chain[_subject_index(chain, gap)] for _, chain, gap in unresolved if gap.in_module and gap.is_certain}
    homes = find_definitions(repository, strayed, f"{RULE.name} elsewhere")
    jobs: dict[str, dict[Chain, Gap]] = defaultdict(dict)
    meant: dict[tuple[str, str], Definition] = {}
    for path, chain, gap in unresolved:
        gap, defined = _with_defined_candidates(resolver, chain, gap, places)
        at = _subject_index(chain, gap)
        home = homes.get(chain[at]) if gap.in_module else None
        module = resolver.modules.exporter(home, chain[at]) if home and home.certainty == DECLARED else None
        # Of several classes with the name, only one in the same subpackage can be offered.
        if home and module and (module[:2] == chain[: len(module[:2])] or not resolver.has_namesakes(chain[at])):
            gap, defined[chain[at]] = gap._replace(elsewhere=(at, module)), home
        meant.update({(path, name): place for name, place in defined.items()})
        if gap.near or (gap.is_certain and _may_be_formal(repository, path, chain, gap)):
            jobs[path][chain] = gap
    for findings in repository.each(_locate, jobs).values():
        for finding in findings:
            name = (finding.fix or "").rpartition(".")[2]
            yield with_definition(finding, name, meant.get((finding.path, name)))


RULE = Rule(
    "unresolved-reference",
    "identifier",
    __doc__,
    (code_names, distinct_references, declared_types, python_imports, documented_objects, marked_words),
    check,
)
