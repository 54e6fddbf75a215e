"""A reference to a label or target that nothing defines.

```markdown
See [how points are counted][scoring].
```

Without a line `[scoring]: ...`, readers see the brackets and no link. The same goes for `` `a target`_ `` in
reStructuredText and for Sphinx's `` :ref:`a-label` ``, in pages and in docstrings.

The fix is a defined name that is nearly the same, or parentheses around an address that stands in brackets. It is
`sure` when one name has the same letters.

It leaves alone brackets that look like code or tags, pages whose generator resolves labels itself (mkdocstrings,
rustdoc), and what `rst_epilog` or an included file defines. Where intersphinx or an extension may define a label, a
missing one is reported only when a label of this project is nearly the same.
"""

from collections.abc import Iterator

from docsreview.engine.findings import Finding
from docsreview.engine.links.extraction import page_of
from docsreview.engine.links.resolver import Resolver
from docsreview.engine.repository import Repository
from docsreview.engine.rules.rule import Rule


def check(repository: Repository) -> Iterator[Finding]:
    resolver = repository.shared(Resolver)
    if not any(resolver.links("label", "name", "ref")):
        return

    from docsreview.engine.links.references import References
    from docsreview.engine.links.repair import link_finding

    for undefined in References(resolver).undefined():
        yield link_finding(RULE, *undefined)


RULE = Rule("undefined-reference", "link", __doc__, (page_of,), check)
