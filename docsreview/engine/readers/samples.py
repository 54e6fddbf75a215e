"""Finding blocks of code in reStructuredText, and in comments and docstrings, which mix every markup."""

import re
from functools import lru_cache

from docsreview.engine.readers.passage import Sample
from docsreview.engine.regexes import regex

_CODE_DIRECTIVES = (
    "code|code-block|sourcecode|code-cell|code-tab|literalinclude|parsed-literal|highlight|math|raw|graphviz|digraph|"
    "graph|mermaid|uml|tikz|plot|ipython|jupyter-execute|doctest|testcode|testoutput|testsetup|testcleanup|"
    "productionlist|toctree|autosummary|bibliography|prompt|console"
)
_OPENING = regex(
    rf"""
      ````*+(?P<ticks>[^`\n]*+)$ | ~~~~*+(?P<tildes>[\w+-]*+)$
    | >>>(?P<doctest>[ \n])
    | \.\.[ ]+(?P<directive>{_CODE_DIRECTIVES})[ ]?::[ \t]*+(?P<language>[\w+-]*+)
    | ::(?P<literal>[ \t]*)$
    | <(?P<tag>pre|code(?=>[ \t]*$))\b
    | \\(?P<doxygen>code|verbatim|dot|f\[)(?![\w ])
    | @(?:(?P<javadoc>code|verbatim|dot|f\[)(?![\w ])|example(?P<example>\b))
    """,
    re.VERBOSE | re.MULTILINE,
)
_LONGEST_LOOK_BACK = 1000
_BLANK_LINE = regex(r"\n[ \t]*+(?=\n)")
_NEXT_TAG = regex(r"\n[ \t]*+@\w")
_LEADING_SPACE = regex(r"[ \t]*+(?:(?:[-*+]|(?:\d{1,3}|#)\.)[ ]++)?")
_TABBED_LINES = regex(r"(?:(?<=[ ]{2})\t[^\n]*+\n?[ \t]*?)++")


@lru_cache(maxsize=128)
def _dedent_to(width: int) -> re.Pattern[str]:
    return re.compile(rf"\n(?=[ \t]{{0,{width}}}+\S)")


def indented_block_end(text: str, line_start: int) -> int:
    """Where the lines end that follow this one and are indented further than its text, past any bullet."""
    indent = _LEADING_SPACE.match(text, line_start)
    return _next(_dedent_to(len(indent[0]) if indent else 0), text, line_start)


def line_start_near(text: str, offset: int) -> int:
    """Looks only so far back, so that a huge line costs no more than others."""
    floor = max(0, offset - _LONGEST_LOOK_BACK)
    return text.rfind("\n", floor, offset) + 1 or floor


def _next(pattern: re.Pattern[str], text: str, start: int) -> int:
    match = pattern.search(text, start)
    return match.start() if match else len(text)


def _past(closing: str, text: str, start: int) -> int:
    found = text.find(closing, start)
    return found + len(closing) if found >= 0 else len(text)


def _sample_at(opening: re.Match[str], text: str) -> Sample | None:
    start, end = opening.span()
    line_start = line_start_near(text, start)
    before = text[line_start:start].strip()
    match opening.lastgroup:
        case "ticks" if not before.strip("-*>0123456789. "):
            return Sample(start, _past("```", text, end), opening["ticks"].strip())
        case "tildes" if not before and _opens_fence(opening, text, line_start):
            return Sample(start, _past("~~~", text, end), opening["tildes"])
        case "doctest" if not before:
            return Sample(start, _next(_BLANK_LINE, text, start), "pycon")
        case "language":
            language = opening["language"] if "code" in opening["directive"] else opening["directive"]
            return Sample(start, max(end, indented_block_end(text, line_start)), language)
        case "literal" if not before.startswith(".. "):
            return Sample(end, max(end, indented_block_end(text, line_start)))
        case "tag":
            return Sample(start, _past(f"</{opening['tag']}>", text, end))
        case "doxygen" | "javadoc":
            command = opening[0][1:]
            return Sample(start, _past("f]" if command == "f[" else f"end{command}", text, end))
        case "example":
            return Sample(start, _next(_NEXT_TAG, text, end))
    return None


def _opens_fence(opening: re.Match[str], text: str, line_start: int) -> bool:
    # Bare tildes under a line of text are a heading's underline.
    previous_line = text[line_start_near(text, max(0, line_start - 1)) : line_start].strip()
    return bool(opening["tildes"]) or (len(opening[0]) == 3 and (not previous_line or previous_line.endswith(":")))


def find_samples(text: str) -> list[Sample]:
    samples = []
    position = 0
    while opening := _OPENING.search(text, position):
        position = opening.end()
        if sample := _sample_at(opening, text):
            samples.append(sample)
            position = max(position, sample.end)
    return samples


def find_tabbed_samples(text: str) -> list[Sample]:
    """Go marks code in a comment by a tab after the marker."""
    return [Sample(*lines.span(), "go") for lines in _TABBED_LINES.finditer(text)]
