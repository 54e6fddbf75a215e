"""Markdown that somebody is writing, as HTML that is safe to put in a page."""

import nh3
import pyromark
from django.utils.safestring import SafeString, mark_safe

_OPTIONS = pyromark.Options.ENABLE_TABLES | pyromark.Options.ENABLE_STRIKETHROUGH
_TAGS = set(
    """a b blockquote br code dd del details dl dt em h1 h2 h3 h4 h5 h6 hr i img kbd li ol p pre strong sub summary
    sup table tbody td th thead tr ul""".split()  # noqa: SIM905
)
# An image keeps only its description: loading it would tell another host who is looking.
_ATTRIBUTES = {"a": {"href", "title"}, "img": {"alt"}, "ol": {"start"}}
_MAX_CONTEXT_LINES = 200


def rendered(lines: list[str], first: int, last: int) -> SafeString:
    """The whole blocks in which the lines `first` to `last` stand, counted from 1."""
    blocks = _block_starts(lines)
    start = max((row for row in blocks if first - _MAX_CONTEXT_LINES <= row < first), default=first - 1)
    end = min((row for row in blocks if row >= last), default=len(lines))
    shown = lines[start : min(end, last + _MAX_CONTEXT_LINES)]
    definitions = [line for line in lines if line.startswith("[") and "]: " in line and not line.startswith("[^")]
    html = pyromark.html("\n".join([*definitions, "", *shown]), options=_OPTIONS)
    cleaned = nh3.clean(
        html,
        tags=_TAGS,
        attributes=_ATTRIBUTES,
        url_schemes={"http", "https", "mailto"},
        attribute_filter=lambda tag, name, value: "#" if name == "href" and ":" not in value else value,
        set_tag_attribute_values={"a": {"target": "_blank"}},
    )
    return mark_safe(cleaned)


def _block_starts(lines: list[str]) -> list[int]:
    """The rows at which a block of the top level begins."""
    source = "\n".join(lines).encode()
    rows, depth, row, counted_to = [], 0, 0, 0
    for event, span in pyromark.events_with_range(source.decode(), options=_OPTIONS):
        if depth == 0:
            row, counted_to = row + source.count(b"\n", counted_to, span["start"]), span["start"]
            rows.append(row)
        depth += ("Start" in event) - ("End" in event) if isinstance(event, dict) else 0
    return rows
