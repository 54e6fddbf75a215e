"""Every rule. Where two report the same text, the one that stands first here wins."""

from docsreview.engine.rules import (
    broken_anchor,
    broken_link,
    dead_link,
    doubled_word,
    misspelling,
    moved_link,
    undefined_reference,
    unknown_name,
    wrong_word,
)

_LINK_RULES = (broken_link.RULE, broken_anchor.RULE, undefined_reference.RULE, dead_link.RULE, moved_link.RULE)

_IDENTIFIER_RULES = (unknown_name.RULE,)

_TYPO_RULES = (misspelling.RULE, doubled_word.RULE, wrong_word.RULE)

RULES = {rule.name: rule for rule in (*_LINK_RULES, *_IDENTIFIER_RULES, *_TYPO_RULES)}
