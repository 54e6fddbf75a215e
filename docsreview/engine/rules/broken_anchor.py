"""A link to a heading that its page does not have.

```markdown
Read about [cleaning](care.md#cleaning-the-lenses).
```

Headings become anchors by the rules of the renderer that shows the page, so `## Backup & restore` is
`#backup--restore` on GitHub and `#backup-restore` in MkDocs. HTML ids, `{#id}` and Sphinx labels are anchors too. A
link to a folder on the forge reaches that folder's README, and `#L120` needs a file with that many lines.

The fix is the nearest heading, or the page to which the heading has moved. It is `sure` when one heading has the same
letters, or differs by a slip of the finger, or is named by the link's own words.

It leaves alone pages to which a build adds content, and fragments that are meant for a script.
"""

from collections.abc import Iterator
from itertools import islice

from docsreview.engine.findings import Evidence, Finding
from docsreview.engine.links.addresses import split_address
from docsreview.engine.links.extraction import page_of
from docsreview.engine.links.resolver import Resolver, is_line_anchor
from docsreview.engine.repository import Repository
from docsreview.engine.rules.rule import Rule

_MOST_ANCHORS_SHOWN = 40


def check(repository: Repository) -> Iterator[Finding]:
    resolver = repository.shared(Resolver)
    broken = [each for each in resolver.broken if each.verdict.state == "no-anchor"]
    if not broken:
        return

    from docsreview.engine.links.anchor_repairs import AnchorRepairs
    from docsreview.engine.links.repair import Repair, is_worth_reporting, link_finding

    anchors = AnchorRepairs(resolver)
    for each in broken:
        source, link, (_, target, site) = each
        before, _, written = link.text.partition("#")
        fragment = split_address(link.text).fragment
        cause = f"{target}#{fragment}"
        if is_line_anchor(fragment):
            count = resolver.files.line_count(target)
            yield link_finding(RULE, source, link, f"{target} has only {count} lines", cause, [])
            continue
        if (
            not before
            and ("/" in written or ".md" in written)
            and resolver.judge(source, link, written).state == "fine"
        ):
            repairs = [Repair(written, True, "without the first # it is a path that resolves")]
        else:
            repairs = anchors.repairs(each, before, target)
        if not is_worth_reporting(link, repairs):
            continue
        shown = " ".join(f"#{anchor}" for anchor in islice(anchors.outline(each, target).anchors, _MOST_ANCHORS_SHOWN))
        message = f"{'This page' if target == source else target} has no anchor #{fragment} on {site.name}"
        yield link_finding(
            RULE, source, link, message, cause, repairs, Evidence("Its anchors", shown or "none", target)
        )


RULE = Rule("broken-anchor", "link", __doc__, (page_of,), check)
