"""Every rule. Where two report the same text, the one that stands first here wins."""

from docsreview.engine.rules import (
    broken_anchor,
    broken_link,
    contradicted_parameter,
    copied_text,
    dead_link,
    doubled_word,
    missing_path,
    misspelling,
    moved_link,
    removed_name,
    undefined_reference,
    unknown_name,
    unknown_parameter,
    unresolved_reference,
    wrong_annotation,
    wrong_subject,
    wrong_word,
)

_LINK_RULES = (broken_link.RULE, broken_anchor.RULE, undefined_reference.RULE, dead_link.RULE, moved_link.RULE)

_IDENTIFIER_RULES = (
    wrong_annotation.RULE,
    unknown_parameter.RULE,
    contradicted_parameter.RULE,
    wrong_subject.RULE,
    copied_text.RULE,
    removed_name.RULE,
    unresolved_reference.RULE,
    missing_path.RULE,
    unknown_name.RULE,
)

_TYPO_RULES = (misspelling.RULE, doubled_word.RULE, wrong_word.RULE)

RULES = {rule.name: rule for rule in (*_LINK_RULES, *_IDENTIFIER_RULES, *_TYPO_RULES)}
