"""How each language declares things. To add one, write its file and name it here."""

from docsreview.engine.documents import Document
from docsreview.engine.names.declarations import Syntax
from docsreview.engine.names.languages import cpp, go, java, javascript, protobuf, python, rust
from docsreview.engine.readers import languages
from docsreview.engine.readers.source import SourceReading

SYNTAXES: dict[languages.Language, Syntax] = {
    languages.CPP: cpp.SYNTAX,
    languages.GO: go.SYNTAX,
    languages.JAVA: java.SYNTAX,
    languages.JAVASCRIPT: javascript.SYNTAX,
    languages.PROTOBUF: protobuf.SYNTAX,
    languages.PYTHON: python.SYNTAX,
    languages.RUST: rust.SYNTAX,
}


def source_of(document: Document) -> tuple[SourceReading, Syntax] | None:
    """None for a page, a file that is not the repository's own, or a language whose declarations are not read."""
    reading = document.reading
    if isinstance(reading, SourceReading) and (syntax := SYNTAXES.get(reading.language)):
        return reading, syntax
    return None
