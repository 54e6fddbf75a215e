"""Sphinx's roles and directives, which reStructuredText and MyST write differently but mean alike."""

import re
from collections.abc import Iterable, Iterator

from docsreview.engine.documents import Document
from docsreview.engine.limits import LONGEST_PATH
from docsreview.engine.links.addresses import has_scheme
from docsreview.engine.links.page import Form, Link, link_at
from docsreview.engine.readers.passage import Passage
from docsreview.engine.regexes import regex

_ROLES: dict[str, Form] = {"ref": "ref", "numref": "ref", "doc": "doc", "download": "file"}
_DIRECTIVES: dict[str, Form] = {
    "image": "file",
    "figure": "file",
    "literalinclude": "file",
    "include": "include",
    "mdinclude": "include",
}
_TOCTREE_ENTRY = regex(r"\n[ \t]*+(?![:%#]|\.\. |---|\w+: )(\S[^\n]*+)")


def _link(document: Document, passage: Passage, form: Form, start: int, target: str, title: str = "") -> Iterator[Link]:
    # They differ where a notebook's JSON has an escape.
    if 0 < len(target) <= LONGEST_PATH and passage.raw.startswith(target, start):
        yield link_at(document, passage, form, (start, start + len(target)), title)


def _titled_link(document: Document, passage: Passage, form: Form, start: int, content: str) -> Iterator[Link]:
    """`content` is `target` or `Title <target>`."""
    title, bracket, target = content.rpartition("<") if content.endswith(">") else ("", "", content)
    start += len(title + bracket)
    target = target.removesuffix(">") if bracket else target
    if target.strip() == target and "\n" not in target and ":" not in target and not target.startswith(("!", "~")):
        yield from _link(document, passage, form, start, target, title.strip())


def role_links(document: Document, passage: Passage, roles: Iterable[re.Match[str]]) -> Iterator[Link]:
    for role in roles:
        # A role between backticks is being shown, not used.
        if role.string[role.start() - 1 : role.start()] != "`" and not role["content"].startswith("!"):
            yield from _titled_link(document, passage, _ROLES[role["role"]], role.start("content"), role["content"])


def directive_links(document: Document, passage: Passage, directive: re.Match[str], end: int) -> Iterator[Link]:
    """`end` is that of the directive's content."""
    argument = directive["argument"].rstrip()
    if directive["name"] == "toctree":
        for entry in _TOCTREE_ENTRY.finditer(passage.body, directive.end(), end):
            yield from _titled_link(document, passage, "toctree", entry.start(1), entry[1].rstrip())
    elif (form := _DIRECTIVES.get(directive["name"])) and argument and not has_scheme(argument):
        yield from _link(document, passage, form, directive.start("argument"), argument)
