"""Putting our list of fixes into a repository's pull request template. It answers no question and ticks no box."""

import re

_FRONT_MATTER = re.compile(r"\A---\n(?:[\w-]+:.*\n(?:[ \t-].*\n)*?)+---\n")
# What is not rendered as Markdown. Our list must stay outside, or its code spans would not be code.
_UNRENDERED = re.compile(
    r"<!--.*?(?:-->|\Z)|^ {0,3}(`{3,}|~{3,}).*?(?:^ {0,3}\1|\Z)"
    r"|<(pre|script|style|textarea)\b.*?(?:</\2>|\Z)|<[?!].*?(?:>|\Z)",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)
_HEADING = re.compile(
    r"^(?:#{1,6}[ \t]+(.+)|\*\*(.+)\*\*[:? \t]*|(\w.*)\n[=-]{3,}[ \t]*|(\w[\w ]{2,30}):[ \t]*)$", re.MULTILINE
)
_ASKS_WHAT = re.compile(
    r"descri|modification|summary|overview|solution|proposed|^\W*changes?\W*$|^\W*what\W*$|purpose"
    r"|what(?! type| kind).*\b(?:do|does|did|chang\w+|fix|implement)\b",
    re.IGNORECASE,
)
_ASKS_ELSE = re.compile(r"type|kind|check|test|breaking|user.facing|release", re.IGNORECASE)
_KEYWORD = r"\b(?:clos(?:e|es|ed)|fix(?:es|ed)?|resolv(?:e|es|ed)|reopen(?:s|ed)?)\b:?"
_BLANK_REFERENCE = re.compile(
    rf"^[ \t*-]*{_KEYWORD}[ \t]*#[ \t]*(?:[(<\[{{][^\n]{{0,40}}[)>\]}}]|[xX_.?]+|issue\w*)?\.?[ \t]*(?:\n|\Z)",
    re.MULTILINE | re.IGNORECASE,
)
# A word joiner is invisible, and keeps a forge from seeing a mention, a reference or a bot's command.
_JOINER = "\u2060"
_LIVE = re.compile(
    rf"(?:(?<![\w/])@|&#0*64;|&#x0*40;|&commat;)(?=\w)"
    rf"|{_KEYWORD}(?=\s*(?:\S*[#!]\d|<?https?:|\[|GH-\d))",
    re.MULTILINE | re.IGNORECASE,
)
# In a comment, a command is an example that the author may want to take out and use.
_COMMAND = re.compile(r"(<!--.*?-->)|^[ \t]*/(?=[a-z])", re.DOTALL | re.MULTILINE)
# One line that only asks for what the list says.
_PROMPT = re.compile(r"\A\s*(?:please )?(?:describe|provide an? |include an? |summari[sz]e)[^\n]*(?:\n\n|\Z)", re.I)
_TICKED = re.compile(r"^([ \t>]*(?:[-*+]|\d+[.)])[ \t]+)\[[xX]\]", re.MULTILINE)


def _defused(live: re.Match[str]) -> str:
    text = live[0]
    return text[:1] + _JOINER + text[1:] if text[0].isalpha() else text + _JOINER


def inert(template: str) -> str:
    """As it reads, but notifying nobody, closing nothing and claiming nothing."""
    template = _BLANK_REFERENCE.sub("", _FRONT_MATTER.sub("", template))
    template = _COMMAND.sub(lambda found: found[1] or _defused(found), template)
    return _LIVE.sub(_defused, _TICKED.sub(r"\1[ ]", template)).strip()


def filled(template: str, fix_list: str) -> str:
    """The list goes under the heading that asks what the change does, or else on top."""
    shown = _UNRENDERED.sub(lambda found: "\0" * len(found[0]), template)
    for heading in _HEADING.finditer(shown):
        words = heading[heading.lastindex or 0]
        if _ASKS_WHAT.search(words) and not _ASKS_ELSE.search(words) and "\0" not in words:
            end = heading.end()
            # After the comment that says what to write there.
            if advice := re.match(r"(?:\s*<!--.*?-->)+[ \t]*(?=\n|\Z)", template[end:], re.DOTALL):
                end += advice.end() if not shown[end : end + advice.end()].strip("\0 \t\n") else 0
            rest = _PROMPT.sub("", template[end:]).lstrip("\n")
            return f"{template[:end]}\n\n{fix_list}\n\n{rest}".strip()
    return f"{fix_list}\n\n{template}".strip()
