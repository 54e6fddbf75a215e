"""Inline markers that silence findings: ours, and those of the spell checkers that a repository already uses."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from docsreview.engine.documents import Document
from docsreview.engine.findings import Finding
from docsreview.engine.regexes import regex

_TOOLS = r"\b(?P<tool>docsreview|codespell|typos|cspell|spell-?checker)[ \t]*+"
_TOOL = regex(rf"{_TOOLS}\Z", re.IGNORECASE)
_MARKER = regex(
    rf"{_TOOLS}:[ \t]*+"
    r"(?P<action>(?:ignore|disable|enable|off|on|words?)(?:-[a-z-]+)?)\b(?P<rest>(?:[ \t,]++\w[\w'-]*(?<!-))*)",
    re.IGNORECASE,
)
# The last letter of a tool's name with its colon is quick to search for, as a name in any letter case is not.
_COLON = regex(r":(?<=[wlsrWLSR ]:)[ \t]*+[idDIeEoOwW]")
_LONGEST_TOOL = 16
_EVERYTHING = "*"
_OPENS = ("off", "disable", "ignore-begin", "ignore-start")
_CLOSES = ("on", "enable", "ignore-end")


class Markers(NamedTuple):
    """Each is keyed by what it silences: everything, a kind, a rule, or a word."""

    lines: set[tuple[str, int]]
    edges: dict[str, list[int]]
    """Lines at which silence starts and stops, in turn."""

    def silence(self, finding: Finding) -> bool:
        keys = (_EVERYTHING, finding.kind, finding.rule, finding.text.lower())
        return any(
            (key, finding.line) in self.lines or bisect_right(self.edges.get(key, ()), finding.line) % 2 for key in keys
        )


def _markers_in(text: str) -> Iterator[re.Match[str]]:
    for colon in _COLON.finditer(text):
        if tool := _TOOL.search(text, max(0, colon.start() - _LONGEST_TOOL), colon.start()):
            yield from filter(None, [_MARKER.match(text, tool.start())])


def markers_of(document: Document, _: None) -> Markers | None:
    lines: set[tuple[str, int]] = set()
    edges: dict[str, list[int]] = defaultdict(list)
    for marker in _markers_in(document.text):
        tool, action = marker["tool"].lower(), marker["action"].lower()
        named = marker["rest"].lower().replace(",", " ").split()
        whole = _EVERYTHING if tool == "docsreview" else "typo"
        line = document.position(marker.start())[0]
        if action in _OPENS or action in _CLOSES:
            if len(edges[whole]) % 2 == (action in _CLOSES):
                edges[whole].append(line)
        elif action.endswith("-file"):
            edges.update({key: [0] for key in _keys(tool, named, whole)})
        elif tool.startswith(("cspell", "spell")) and action.startswith(("ignore", "word")) and "line" not in action:
            edges.update({word: [0] for word in named})
        else:
            lines.update((key, line + ("next" in action)) for key in _keys(tool, named, whole))
    return Markers(lines, dict(edges)) if lines or edges else None


def _keys(tool: str, named: list[str], whole: str) -> list[str]:
    from docsreview.engine.rules import RULES

    if tool == "docsreview":
        # Other words after the marker are its author's reason.
        known = {*RULES, *(rule.kind for rule in RULES.values())}
        return [name for name in named if name in known] or [whole]
    return named if tool == "codespell" and named else [whole]
