"""Cutting code at its brackets. Every search is bounded, so that damaged code costs no more than sound code."""

import re

from docsreview.engine.readers.source import SourceReading
from docsreview.engine.regexes import regex

LONGEST_HEAD = 6000
_LONGEST_BLOCK = 400_000
_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_PUNCTUATION = regex(rf"{_STRING}|[()\[\]{{}},]")
# Rust's lifetimes open with a lone quote, so a longer single-quoted string is known by what stands before it.
_PUNCTUATION_AND_ANGLES = regex(
    r""""(?:[^"\\\n]|\\.)*+"|'\\?.'|'(?:(?<=[=|] ')|(?<=[=(\[]'))[^'\n]*+'|->|=>|<<|[<>]=|[()\[\]{},<>]"""
)
_BRACE = regex(r"""[{}]|"(?:[^"\\\n]|\\.)*+"|'[{}"]'""")
_HEAD_END = regex(r"[(){};]")
_BLANK_LINE_FIRST = regex(r"[ \t]*+\n[ \t]*+\n")
_NAME_IN_COMMENT = regex(r"/\*\s*(\w+)\s*\*/")
_OPENERS = {")": "(", "]": "[", "}": "{"}


def items_at(text: str, opening: int, *, with_angles: bool = False) -> tuple[list[str], int] | None:
    """The comma-separated items in the bracket at `opening`, and where it ends. None when it does not close."""
    items, start, unclosed = [], opening + 1, [text[opening]]
    for mark in (_PUNCTUATION_AND_ANGLES if with_angles else _PUNCTUATION).finditer(text, start, start + LONGEST_HEAD):
        sign = mark[0]
        if sign in ("(", "[", "{", "<"):
            unclosed.append(sign)
        elif sign in _OPENERS:
            while len(unclosed) > 1 and unclosed[-1] == "<":  # It was a comparison.
                unclosed.pop()
            if unclosed.pop() != _OPENERS[sign]:
                return None
        elif sign == ">" and unclosed[-1] == "<":
            unclosed.pop()
        if not unclosed or (sign == "," and len(unclosed) == 1):
            items.append(text[start : mark.start()].strip())
            start = mark.end()
        if not unclosed:
            return list(filter(None, items)), start
    return None


def without_brackets(text: str, opening: re.Pattern[str]) -> str:
    """Takes out each match of `opening`, which ends in a bracket, with all that the bracket holds."""
    pieces, done = [], 0
    while (match := opening.search(text, done)) and (found := items_at(text, match.end() - 1, with_angles=True)):
        pieces.append(text[done : match.start()])
        done = found[1]
    return " ".join([*pieces, text[done:]])


def braced_block(code: str, start: int) -> str:
    """From `start`, just past a brace, to the one that closes it."""
    depth = 1
    for brace in _BRACE.finditer(code, start, start + _LONGEST_BLOCK):
        depth += (brace[0] == "{") - (brace[0] == "}")
        if depth == 0:
            return code[start : brace.start()]
    return code[start : start + _LONGEST_BLOCK]


def opens_its_line(reading: SourceReading, index: int) -> bool:
    """A comment after code speaks of that code, and not of the next line."""
    _, line_feed, indent = reading.parts[index - 1][-200:].rpartition("\n")
    return (bool(line_feed) or index == 1) and not indent.strip()


def head_after(reading: SourceReading, index: int) -> tuple[int, str] | None:
    """The offset and text of the code right below a comment, up to its body or its end, without comments."""
    parts, openers = reading.parts, reading.language.comment_openers
    following = parts[index + 1]
    if not opens_its_line(reading, index) or not following.strip() or _BLANK_LINE_FIRST.match(following):
        return None
    offset = reading.starts[index + 1] + len(following) - len(following.lstrip())
    pieces: list[str] = []
    depth, room = 0, LONGEST_HEAD
    for at in range(index + 1, min(len(parts), index + 200)):
        part = parts[at]
        if at % 2 == 0:
            for mark in _HEAD_END.finditer(part, 0, room):
                depth += (mark[0] == "(") - (mark[0] == ")")
                if depth <= 0 and mark[0] in "{};":
                    return offset, "".join([*pieces, part[: mark.end()]]).lstrip()
        elif part.startswith(openers):
            # C++ puts the name of an unused parameter in a comment.
            name = _NAME_IN_COMMENT.fullmatch(part) if depth else None
            part = f" {name[1]}" if name else " "
        pieces.append(part[:room])
        if (room := room - len(part)) <= 0:
            break
    return offset, "".join(pieces).lstrip()


def body_after(reading: SourceReading, offset: int, head: str) -> str:
    """The block that `head` opens, comments and all."""
    if not head.endswith("{"):
        return ""
    return braced_block(reading.text, reading.text.find("{", offset + len(head) - 1) + 1)
