"""A link, image or include whose file is not there.

```markdown
See the [installation guide](docs/instal.md).
```

The path is resolved as the page's renderer does it: the forge, MkDocs, Sphinx, Docusaurus, VitePress or mdBook.
Sphinx's `:doc:`, toctree entries, `include`, `literalinclude`, `image` and `figure` count too, as does the web
address of a file on this repository's default branch, also in a comment or a docstring.

The fix is the file's new name from git's history, or the same path with another `../` depth, letter case or
extension, or the only file of that name, or a near name in that folder, or the address with its missing scheme. It is
`sure` when one file fits, its name is telling, and the link's anchor is in it.

It leaves alone links in code and in comments of the markup, placeholders, templates, addresses pinned to a tag or a
commit, and targets that a build may create, that git ignores, or that lie in a submodule. A definition that
nothing uses is reported only with a `sure` fix.
"""

from collections.abc import Iterator

from docsreview.engine.findings import Evidence, Finding
from docsreview.engine.links.extraction import page_of
from docsreview.engine.links.resolver import Resolver
from docsreview.engine.repository import Repository
from docsreview.engine.rules.rule import Rule


def check(repository: Repository) -> Iterator[Finding]:
    resolver = repository.shared(Resolver)
    broken = [each for each in resolver.broken if each.verdict.state == "no-file"]
    if not broken:
        return

    from docsreview.engine.links.path_repairs import PathRepairs
    from docsreview.engine.links.repair import is_worth_reporting, link_finding

    repairs = PathRepairs(resolver, broken)
    for each in broken:
        target, site = each.verdict.target, each.verdict.site
        message = f"{site.name} does not reach {target}" if resolver.files.exists(target) else f"There is no {target}"
        move = repairs.deletion(each)
        evidence = [Evidence("Deleted in", f"{move.commit[:10]} {move.subject}")] if move and not move.new_path else []
        if is_worth_reporting(each.link, offered := repairs.repairs(each)):
            yield link_finding(RULE, each.source, each.link, message, target, offered, *evidence)


RULE = Rule("broken-link", "link", __doc__, (page_of,), check)
