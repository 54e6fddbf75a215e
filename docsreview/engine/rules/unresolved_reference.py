"""A qualified reference to something that its owner does not have.

```markdown
Call `Oven.set_temperatures()` before firing.
```

`Rack` has that method, but `Oven` has only `set_temperature`. The rule follows `Owner.member`, `a::b` and
`Owner#member` wherever they stand: in Sphinx roles, See Also lists, `{@link}`, rustdoc links, backticks and samples,
and the `from ... import` lines of Python samples. It follows base classes, traits, embedded types and re-exports.

With a near member, that is the fix. Without one, only a link or an import is reported, and only when all of the
owner's members are known.

## When it is sure

When the missing name exists nowhere in the repository, and differs from exactly one of the owner's by a misspelling.

## What it leaves alone

- Other libraries' modules and types.
- What a base class from another library, `__getattr__` or a macro may supply.
- What a subclass has, since docs often speak of the base for all of them.
- File names, hosts and settings that only look like references.
- Changelogs, migration guides and sentences about the past.
"""

from collections import defaultdict
from collections.abc import Iterator

from docsreview.engine.documents import Document
from docsreview.engine.findings import Evidence, Finding
from docsreview.engine.names.definitions import ASSIGNED, Definition, definitions_among, with_definition
from docsreview.engine.names.mentions import Mention, tells_history
from docsreview.engine.names.modules import python_imports
from docsreview.engine.names.near import Likeness, is_plural_of
from docsreview.engine.names.references import OWN_TYPE, Chain, Reference, distinct_references, references_in
from docsreview.engine.names.resolution import Gap, Resolver
from docsreview.engine.names.type_index import declared_types
from docsreview.engine.readers.passage import Passage
from docsreview.engine.repository import Repository
from docsreview.engine.rules.rule import Rule
from docsreview.engine.vocabulary import code_names

_MOST_CANDIDATES = 3


def _is_credible(like: Likeness, missing: Mention, is_formal: bool) -> bool:
    if is_formal or like.slip == "misspelt":
        return True
    if is_plural_of(missing.name, like.name) and like.name[0].isupper() and not missing.is_called:
        return False
    return like.slip != "word" and missing.name.strip("_") != like.name.strip("_")


def _judge(document: Document, passage: Passage, reference: Reference, gap: Gap) -> Finding | None:
    chain, starts, is_import = reference
    name = chain[gap.at]
    whole = Mention(passage, starts[0], starts[-1] + len(chain[-1]))
    missing = Mention(passage, starts[gap.at], starts[gap.at] + len(name))
    is_imported = is_import or (whole.is_in_sample and whole.before.endswith(("from ", "import ")))
    is_formal = is_imported or whole.is_linked or chain[0] == OWN_TYPE
    if not is_formal and (whole.is_fragment or whole.is_in_a_string or whole.is_file_name or missing.is_suffix):
        return None
    if whole.is_about_the_past or whole.is_introduced or (is_import and not (whole.is_in_sample or whole.is_quoted)):
        return None
    near = [like for like in gap.near if _is_credible(like, missing, is_formal)]
    if not near and not (is_formal and gap.is_certain):
        return None
    if near and not (gap.is_certain or not gap.is_real_elsewhere):
        return None
    owner = ".".join(chain[: gap.at]) if chain[0] != OWN_TYPE else "This type"
    is_sure = len(near) == 1 and near[0].slip == "misspelt" and not gap.is_real_elsewhere
    finding = RULE.finding(
        document,
        passage,
        missing.span,
        near[0].name if near else None,
        sure=is_sure,
        message=f"{owner} has no {name}",
        cause=f"{owner}.{name}",
        candidates=[like.name for like in near[1:]],
        evidence=[Evidence(f"{owner} is defined here", path=path) for path in gap.paths[:1] if not near],
    )
    return finding._replace(place=missing.place)


def _locate(document: Document, gaps: dict[Chain, Gap]) -> list[Finding]:
    findings = []
    for passage in document.passages_with({chain[gap.at] for chain, gap in gaps.items()}):
        for reference in references_in(passage.body):
            if (gap := gaps.get(reference.chain)) and (finding := _judge(document, passage, reference, gap)):
                findings.append(finding)
    return findings


def check(repository: Repository) -> Iterator[Finding]:
    resolver = Resolver(repository)
    unresolved = [(path, chain, gap) for path, chain, gap in resolver.gaps() if not tells_history(path)]
    owned = {(gap.paths, like.name) for _, _, gap in unresolved for like in gap.near[:_MOST_CANDIDATES]}
    places = definitions_among(repository, sorted(owned), RULE.name)
    jobs: dict[str, dict[Chain, Gap]] = defaultdict(dict)
    meant: dict[tuple[str, str], Definition] = {}
    for path, chain, gap in unresolved:
        near = []
        for like in gap.near[:_MOST_CANDIDATES]:
            place = places.get((gap.paths, like.name))
            if gap.in_module and (module := resolver.modules.path_of((*chain[: gap.at], like.name))):
                place = Definition(ASSIGNED, module, 1, "")
            # A package's own file only lists the names that it re-exports.
            if place and (place.certainty >= ASSIGNED or "/__init__." in place.path):
                near.append(like)
                meant[path, like.name] = place
        if near or gap.is_certain:
            jobs[path][chain] = gap._replace(near=tuple(near))
    for findings in repository.each(_locate, jobs).values():
        for finding in findings:
            yield with_definition(finding, finding.fix or "", meant.get((finding.path, finding.fix or "")))


RULE = Rule(
    "unresolved-reference",
    "identifier",
    __doc__,
    (code_names, distinct_references, declared_types, python_imports),
    check,
)
