"""A web address that leads nowhere.

```markdown
See the [old manual](https://example.org/manual-1.0/).
```

An address is dead when it answers 404 or 410 twice, when its host does not exist, or when its page is static HTML and
lacks the link's anchor. A timeout, 403, 429 or 5xx leaves it *unverified*, and becomes a finding only after it has
failed on three different days. A forge answers 404 for what is private too, so there the forge's API must confirm
that the repository is public.

The only fix is a near anchor, and it is never `sure`.

It leaves alone addresses in code and in run-time messages, example and placeholder hosts, private networks, and any
address with a login, a token or a signature. It needs the network: `--offline` turns it off.
"""

from docsreview.engine.rules.rule import Rule

RULE = Rule("dead-link", "link", __doc__, (), None)
