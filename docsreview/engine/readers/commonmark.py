"""What pulldown-cmark finds in a page, in one pass over its events, which are too many to keep."""

from collections.abc import Callable
from itertools import accumulate
from typing import Any, Literal, NamedTuple

from docsreview.engine import limits
from docsreview.engine.readers.passage import Span
from docsreview.engine.readers.reading import ReadError
from docsreview.engine.regexes import regex

_MARKUP_IN_CODE = regex(r"[\[\]<>{$]|://")
_FOLLOWING_BYTES = bytes(0x80 <= byte < 0xC0 for byte in range(256))
_STRIDE = 256


class Block(NamedTuple):
    kind: Literal["html", "indented", "fenced"]
    span: Span
    info: str = ""
    """What follows the opening fence."""
    after: int = 0
    """Where the paragraph or the HTML starts that an indented block follows."""


class Structure(NamedTuple):
    blocks: list[Block]
    headings: list[tuple[int, str]]
    """Where each starts, and its text as rendered."""
    code_like_markup: list[Span]
    """Inline code that could be taken for a link or a tag."""
    links_by_label: list[Span]


def _character_offsets(text: str) -> Callable[[int], int]:
    """Turns an offset in the UTF-8 bytes of `text`, on a boundary between characters, into one in `text`."""
    if text.isascii():
        return int
    count = (following := text.encode().translate(_FOLLOWING_BYTES)).count
    before = [0, *accumulate(count(1, start, start + _STRIDE) for start in range(0, len(following), _STRIDE))]
    return lambda offset: offset - before[offset // _STRIDE] - count(1, offset - offset % _STRIDE, offset)


def structure_of(text: str) -> Structure:
    import pyromark

    # The parser keeps a node for each, and cannot be interrupted.
    if len(text) > limits.MOST_MARKS and sum(map(text.count, "\n>*_[]<`|&\\-+.)!")) > limits.MOST_MARKS:
        raise ReadError(limits.TOO_MANY_MARKS)
    options, offset = pyromark.Options, _character_offsets(text)
    extensions = options.ENABLE_TABLES | options.ENABLE_FOOTNOTES | options.ENABLE_TASKLISTS
    events: Any = pyromark.events_with_range(text, options=extensions)

    def span(where: dict[str, int]) -> Span:
        return Span(offset(where["start"]), offset(where["end"]))

    found = Structure([], [], [], [])
    heading: list[str] | None = None
    in_image, last_start = False, 0
    for event, where in events:
        if type(event) is not dict:
            if heading is not None and event == "SoftBreak":
                heading.append(" ")
        elif "Text" in event:
            if heading is not None and not in_image:
                heading.append(event["Text"])
        elif "Start" in event:
            opened = event["Start"]
            if opened == "Paragraph":
                last_start = where["start"]
            elif opened == "HtmlBlock":
                last_start = where["start"]
                found.blocks.append(Block("html", span(where)))
            elif type(opened) is not dict:
                continue
            elif "Link" in opened:
                if opened["Link"]["link_type"] in ("Shortcut", "Collapsed"):
                    found.links_by_label.append(span(where))
            elif "Heading" in opened:
                heading = []
            elif "Image" in opened:
                in_image = True
            elif (code := opened.get("CodeBlock")) == "Indented":
                found.blocks.append(Block("indented", span(where), after=offset(last_start)))
            elif code:
                found.blocks.append(Block("fenced", span(where), code["Fenced"]))
        elif "Code" in event:
            if _MARKUP_IN_CODE.search(event["Code"]):
                found.code_like_markup.append(span(where))
            if heading is not None:
                heading.append(event["Code"])
        elif heading is not None or in_image:
            closed = event.get("End")
            in_image = in_image and closed != "Image"
            if heading is not None and type(closed) is dict and "Heading" in closed:
                found.headings.append((offset(where["start"]), "".join(heading)))
                heading = None
    return found
