"""Jupyter notebooks, read as one Markdown page that stands exactly where its cells stand in the JSON."""

import json
import re
from collections.abc import Iterator
from functools import cached_property
from typing import Any

from docsreview.engine.readers.markdown import MarkdownPage
from docsreview.engine.readers.passage import HIDDEN
from docsreview.engine.readers.reading import PageReading, ReadError
from docsreview.engine.regexes import regex

_STRING = r'"[^"\\]*+(?:\\.[^"\\]*+)*+"'
_SOURCE = regex(rf'"source"\s*+:\s*+(\[\s*+(?:{_STRING}\s*+,?\s*+)*+\]|{_STRING})')
_SYNTAX = regex(r'\A\[?\s*+"|(?P<line>\\n(?:"\s*+,\s*+")?)|"\s*+,\s*+"|"\s*+\]?\Z|\\u[0-9A-Fa-f]{4}|\\.')


def _as_markdown(syntax: re.Match[str]) -> str:
    """Padding goes before a line feed, where it cannot be taken for an indent."""
    text = syntax[0]
    if syntax["line"] or syntax.start() == 0:
        return "\n".rjust(len(text))
    if text.startswith("\\u"):
        return HIDDEN * len(text)
    return (text[1] if text in ('\\"', "\\\\", "\\/") else "").rjust(len(text))


def _lines_of(cell: dict[str, Any]) -> list[Any]:
    return cell["source"] if isinstance(cell["source"], list) else [cell["source"]]


class NotebookPage(MarkdownPage):
    @cached_property
    def cells(self) -> list[dict[str, Any]]:
        try:
            notebook = json.loads(self.raw)
            sheets = notebook.get("worksheets", [notebook])  # Format 3 had several.
            cells = [cell for sheet in sheets for cell in sheet["cells"] if cell.get("source")]
            if not all(isinstance(line, str) for cell in cells for line in _lines_of(cell)):
                raise TypeError
            return cells
        except json.JSONDecodeError as error:
            raise ReadError(f"It is not valid JSON (line {error.lineno}). Open and save it in Jupyter.") from None
        except (KeyError, TypeError, ValueError, AttributeError, RecursionError):
            raise ReadError("It is JSON, but not a notebook. Open and save it in Jupyter.") from None

    def _markdown_sources(self) -> Iterator[re.Match[str]]:
        sources = _SOURCE.finditer(self.raw)
        for cell in self.cells:
            # Metadata and outputs may have a key of the same name.
            source = next((source for source in sources if json.loads(source[1]) == cell["source"]), None)
            if source and cell.get("cell_type") == "markdown":
                yield source

    @cached_property
    def body(self) -> str:
        pieces: list[str] = []
        done = 0
        for source in self._markdown_sources():
            pieces += "\n\n".rjust(source.start(1) - done), _SYNTAX.sub(_as_markdown, source[1])
            done = source.end(1)
        return "".join(pieces).ljust(len(self.raw))

    def escaped(self, text: str) -> str:
        return json.dumps(text, ensure_ascii=False)[1:-1]


class NotebookReading(PageReading):
    passage_type = NotebookPage

    @cached_property
    def code(self) -> str:
        assert isinstance(self.page, NotebookPage)
        return "\n".join("".join(cell["source"]) for cell in self.page.cells if cell.get("cell_type") == "code")
