"""A file's bytes as text, and back."""

from typing import NamedTuple

import webencodings

from docsreview.engine.regexes import regex

LINE_END = regex(r"\r\n|\r|\n")
# Bytes that are not UTF-8 become lone surrogates, one character each, and come back unchanged.
UNDECODED = regex("[\udc80-\udcff]")


class Decoded(NamedTuple):
    text: str
    """Without its byte order mark, with its own line ends."""
    encoding: str


def decode(data: bytes) -> Decoded:
    """Raises UnicodeDecodeError only for damaged UTF-16."""
    text, encoding = webencodings.decode(data, webencodings.UTF8, "surrogateescape")
    return Decoded(text, encoding.codec_info.name)


def encode(text: str, encoding: str = "utf-8") -> bytes:
    return text.encode(encoding, "surrogateescape")


def with_plain_line_ends(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text


def printable(text: str) -> str:
    """Text that a database, a page or a terminal can take: what was not UTF-8 shows as U+FFFD."""
    return (text if text.isascii() else UNDECODED.sub("\ufffd", text)).replace("\0", "\ufffd")
