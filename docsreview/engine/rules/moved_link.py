"""A web address that has moved for good.

```markdown
See the [manual](http://old.example.org/manual/install).
```

Every redirect on the way must be permanent (301 or 308), and the last part of the path must stay the same. The fix is
the new address, and is never `sure`: the old one still works, and its author may prefer it.

It leaves alone redirects to a front page, to a login, to a numbered version or to a language, and those that only add
a slash. It needs the network: `--offline` turns it off.
"""

from docsreview.engine.rules.rule import Rule

RULE = Rule("moved-link", "link", __doc__, (), None)
