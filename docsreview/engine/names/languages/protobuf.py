"""The calls and messages of Protocol Buffers, whose comments follow Go's habits."""

from docsreview.engine.names.brackets import braced_block, head_after
from docsreview.engine.names.declarations import Declaration, Syntax
from docsreview.engine.readers.source import SourceReading
from docsreview.engine.regexes import regex

_NAMED = regex(r"(rpc|message|service|enum)\s+(\w+)")


def declaration_beside(reading: SourceReading, index: int) -> Declaration | None:
    if (found := head_after(reading, index)) and (named := _NAMED.match(found[1])):
        return Declaration(named[2], "function" if named[1] == "rpc" else "type", *found)
    return None


# Generated code gives a message members that its definition does not show, so none is offered as a type.
SYNTAX = Syntax(declaration_beside, lambda code: (), braced_block)
