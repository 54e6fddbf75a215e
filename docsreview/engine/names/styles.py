"""The ways to document a parameter: Google, NumPy, Sphinx, Doxygen, Javadoc, JSDoc and rustdoc's lists."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from docsreview.engine.names.brackets import items_at
from docsreview.engine.readers.passage import Span
from docsreview.engine.regexes import regex


class Entry(NamedTuple):
    """One documented parameter. Its spans are offsets in the passage."""

    name: str
    start: int
    stars: str = ""
    type: Span | None = None
    about: Span = Span(0, 0)
    """All that is said of it, its type included."""
    is_keyword: bool = False
    """It is listed apart, among those that a catch-all parameter takes."""
    is_type_field: bool = False
    """Sphinx's `:type name:`, which goes with a `:param name:`."""

    @property
    def span(self) -> Span:
        return Span(self.start, self.start + len(self.name))


_NAMES = r"(?P<names>`{0,2}(?:\\?\*){0,2}\w++`{0,2}(?:, ?(?:\\?\*){0,2}\w++)*+)"
_NAME = regex(r"((?:\\?\*){0,2})([A-Za-z_$][\w$]*)")
_SECTION = regex(
    r"^(?P<indent>[ \t]*+)(?P<title>Args|Arguments|Parameters|Params|Inputs|Kwargs|Keyword Arg(?:ument)?s"
    r"|Other Parameters)(?::[ \t]*+$|[ \t]*+\n[ \t]*+(?P<underline>[-=]{3,}+)[ \t]*+$)",
    re.MULTILINE,
)
_LINE = regex(r"\n([ \t]*+)(\S[^\n]*+)")
_NEXT_SECTION = regex(
    r"[^\n]*+\n[ \t]*+[-=~^]{3,}+[ \t]*+$"
    r"|(?:Returns?|Yields?|Raises|Examples?|Notes?|See [Aa]lso|Attributes|Shapes?)\b:?[ \t]*+$"
    r"|(?:Returns?|Yields?|Raises|Examples?):|>>>",
    re.MULTILINE,
)
_GOOGLE_ENTRY = regex(rf"(?:[-*] )?{_NAMES} ?(?:\((?P<type>[^\n]*?)\)(?: ?:|\. )|:(?![:/\w])|\((?=[^()]*+$))")
_NUMPY_ENTRY = regex(rf"{_NAMES}(?: *+:(?![:/])[ \t]*+(?P<type>[^\n]++)?|[ \t]*+$)")
_FIELD = regex(
    r"^[ \t]*+:(?P<field>param|parameter|arg|argument|keyword|key|kwarg|type) +(?:(?P<type>[^:\n]*[^:\s]) +)?"
    r"(?P<names>(?:\\?\*){0,2}\w++) ?:(?P<rest>[^\n]*+)",
    re.MULTILINE,
)
_FIELD_END = regex(r"\n[ \t]*+(?::\w[^:\n]*+:(?!`)|\n)|\Z")
_TAG = regex(r"[@\\](?<!\{@)(?:param|arg(?=\s+\{))(?: ?\[(?:in|out|[, ])++\])?[ \t]++")
_TAGGED_NAMES = regex(
    r"(?:\[(?:in|out|[, ])++\] *+)?\[?(?:\.\.\.)?(?P<names>[\w$]++(?:, ?[\w$]++(?=[, ]))*+)(?![.\[]\S|[-'/(])"
)
_TAG_END = regex(r"\n[ \t]*+[@\\]\w|\Z")
_RUST_SECTION = regex(r"# (?:Arguments|Parameters)[ \t]*+\n(.*?)(?=\n[ \t]*+#|\Z)", re.DOTALL)
_RUST_ENTRY = regex(r"^ {0,12}?[*-] `(?P<names>\w+)` ?[-:\u2013\u2014]", re.MULTILINE)


def _entries(found: re.Match[str], end: int, *, is_keyword: bool = False) -> Iterator[Entry]:
    kind = Span(*found.span("type")) if found.groupdict().get("type") else None
    about = Span(found.end("names"), end)
    for name in _NAME.finditer(found.string, *found.span("names")):
        yield Entry(name[2], name.start(2), name[1].replace("\\", ""), kind, about, is_keyword)


def _section_entries(text: str, section: re.Match[str]) -> Iterator[Entry]:
    is_numpy = bool(section["underline"])
    # A title on the docstring's first line stands after the quotes, so its indent says nothing.
    title_indent = len(section["indent"]) if section.start() else 0
    entry_indent = None
    starts: list[tuple[int, re.Match[str] | None]] = []
    end = len(text)
    for line in _LINE.finditer(text, section.end()):
        indent = len(line[1])
        entry_indent = indent if entry_indent is None else entry_indent
        if indent > entry_indent:
            continue
        is_level_with_title = not is_numpy and indent <= title_indent and text[line.start() - 1] == "\n" and starts
        if indent < entry_indent or is_level_with_title or _NEXT_SECTION.match(text, line.start(2)):
            end = line.start()
            break
        starts.append((line.start(), (_NUMPY_ENTRY if is_numpy else _GOOGLE_ENTRY).match(text, *line.span(2))))
    is_keyword = section["title"].startswith(("Keyword", "Other"))
    for (_, found), (stop, _) in zip(starts, [*starts[1:], (end, None)], strict=False):
        # A lone word is an entry only when a description follows it.
        if found and (":" in found[0] or not is_numpy or text[found.end() : stop].strip()):
            yield from _entries(found, stop, is_keyword=is_keyword)


def field_entries(text: str, start: int = 0, end: int | None = None) -> Iterator[Entry]:
    for found in _FIELD.finditer(text, start, len(text) if end is None else end):
        stop = _FIELD_END.search(text, found.end())
        assert stop
        for entry in _entries(found, stop.start(), is_keyword=found["field"].startswith("k")):
            is_type = found["field"] == "type"
            yield entry._replace(type=Span(*found.span("rest")), is_type_field=True) if is_type else entry


def docstring_entries(text: str) -> list[Entry]:
    entries = list(field_entries(text)) if ":param" in text or ":arg" in text else []
    done = 0
    for section in _SECTION.finditer(text):
        if section.start() >= done:
            entries += _section_entries(text, section)
            done = entries[-1].about.end if entries else 0
    return entries


def _tag_entries(text: str) -> Iterator[Entry]:
    for tag in _TAG.finditer(text):
        at, kind = tag.end(), None
        if text.startswith("{", at):
            if not (braces := items_at(text, at)):
                continue
            kind = Span(at + 1, braces[1] - 1)
            at = braces[1] + text.startswith(" ", braces[1])
        if (found := _TAGGED_NAMES.match(text, at)) and (stop := _TAG_END.search(text, at)):
            yield from (entry._replace(type=kind) for entry in _entries(found, stop.start()))


def comment_entries(text: str) -> list[Entry]:
    if section := _RUST_SECTION.search(text) if "# " in text else None:
        listed = list(_RUST_ENTRY.finditer(text, *section.span(1)))
        outermost = min((each.start("names") - each.start() for each in listed), default=0)
        return [
            Entry(each["names"], each.start("names")) for each in listed if each.start(1) - each.start() == outermost
        ]
    return list(_tag_entries(text))
