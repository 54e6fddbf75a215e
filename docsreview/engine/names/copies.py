"""Text that was copied between the declarations of one file, and still speaks of the one that it came from."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import NamedTuple

from docsreview.engine.documents import Document, tokens_of
from docsreview.engine.names.declarations import Declaration, Syntax
from docsreview.engine.names.definitions import TYPED, certainty_in_line
from docsreview.engine.names.doc_comments import DocComment, doc_comments_matching
from docsreview.engine.names.siblings import are_siblings, contrast
from docsreview.engine.names.spelling import cased_like, is_compound, spans_of_word, words_of
from docsreview.engine.readers.passage import Passage
from docsreview.engine.readers.source import SourceReading
from docsreview.engine.regexes import regex

_MOST_TWINS = 8
_MOST_PARTS_OF_A_HEAD = 40
_FUNCTION_LENGTH = 4000
_SUMMARY = regex(r"""[\s/*!"'#]*+([^\n]{12,200}+)""")
_OPPOSITES = """
    get/set read/write reader/writer encode/decode encoder/decoder min/max minimum/maximum left/right first/last
    lower/upper start/end begin/end input/output request/response client/server enable/disable add/remove open/close
    push/pop send/receive row/column width/height horizontal/vertical local/remote inbound/outbound
    next/previous key/value source/target serialize/deserialize encrypt/decrypt compress/decompress
    increment/decrement front/back byte/short/int/long/float/double/boolean/char
"""
_CONTRASTING = frozenset(word + ending for word in tokens_of(_OPPOSITES) for ending in ("", "s"))
_NAME_OR_DIMENSION = regex(r"[a-z][A-Z_]|\d[- ]?[dD]\b")
_RESULT_HINT = regex(r"\) ++= ")
_RESULT_ROW = regex(r"^[ \t]*+([A-Z]\w++)\.(\w++)\([^\n]*\) ++= ", re.MULTILINE)
_NAMED_ARGUMENT = regex(r'(?:Null|Empty|Positive\w*|Negative)\((\w+), "(\w+)"\)')


class Copy(NamedTuple):
    passage: Passage
    span: tuple[int, int]
    fix: str
    subject: str
    sibling: str
    offset: int
    """Of the subject's declaration."""


def _function_name_before(parts: Sequence[str], index: int) -> str:
    """A cheap guess at what a docstring documents. Strings and comments may cut its signature into several parts."""
    for at in range(index - 1, max(-1, index - _MOST_PARTS_OF_A_HEAD), -2):
        if (start := max(parts[at].rfind("def "), parts[at].rfind("class "))) >= 0:
            return parts[at][start : start + 100].partition(" ")[2].partition("(")[0].partition(":")[0]
    return ""


def _may_tell_apart(summary: str) -> bool:
    return _NAME_OR_DIMENSION.search(summary) is not None or not _CONTRASTING.isdisjoint(tokens_of(summary.lower()))


def _same_summaries(reading: SourceReading) -> Iterator[list[int]]:
    """The groups of comments with one first line, where that has a word which could tell siblings apart."""
    parts, groups = reading.parts, defaultdict(list)
    for index, place in reading.places.items():
        if place != "message" and (summary := _SUMMARY.match(parts[index])):
            groups[summary[1]].append(index)
    for summary_text, group in groups.items():
        if 1 < len(group) <= _MOST_TWINS and _may_tell_apart(summary_text):
            # Most are overloads, which the text up to the bracket tells without a parse.
            heads = {parts[index + 1][:200].partition("(")[0].rpartition(" ")[2] for index in group}
            if reading.places[group[0]] == "docstring":
                heads = {_function_name_before(parts, index) for index in group}
            if len(heads) > 1:
                yield group


def _are_opposites(one: str, other: str) -> bool:
    return any({one, other} <= set(family.split("/")) for family in _OPPOSITES.split())


def _sibling_words(passage: Passage, own: Declaration, sibling: Declaration) -> Iterator[tuple[tuple[int, int], str]]:
    summary = _SUMMARY.match(passage.raw)
    if not summary or not are_siblings(own.name, sibling.name):
        return
    text, span = passage.raw, summary.span(1)
    if is_compound(sibling.name) and own.name not in tokens_of(text) and sibling.name.lower() not in own.head.lower():
        for start, end in spans_of_word(text[: span[1]], sibling.name):
            if text[start - 1] not in ".#:":
                yield (start, end), own.name
                return
    if not (words := contrast(own.name, sibling.name)):
        return
    own_word, other = words
    if own_word.isdigit() and f"{own_word}d" in own.name.lower():
        if not re.search(rf"\b{own_word}[- ]?[dD]\b", summary[1]):
            for found in re.compile(rf"(?<![\w.]){other}([- ]?[dD])\b").finditer(text, *span):
                yield found.span(), own_word + found[1]
    elif _are_opposites(own_word, other) and not any(each.startswith(own_word[:4]) for each in words_of(summary[1])):
        for word in re.compile(rf"(?i)(?<![\w.#:]){other}(s?)\b").finditer(text, *span):
            if other not in words_of(own.head) and not own_word.endswith(("h", "s")):
                yield word.span(), cased_like(word[0], own_word + word[1])


def copied_summaries(reading: SourceReading, syntax: Syntax) -> Iterator[Copy]:
    """Two siblings have the same first line, and it names what sets one of them apart."""
    for group in _same_summaries(reading):
        declared = [(index, found) for index in group if (found := syntax.declaration_beside(reading, index))]
        for (index, own), (_, sibling) in permutations(declared, 2):
            passage = reading.passage_of_part(index)
            words = list(_sibling_words(passage, own, sibling))
            # A wrapper may well be described by what it wraps.
            if len(words) == 1 and sibling.name not in tokens_of(own.head + own.body()):
                yield Copy(passage, *words[0], own.name, sibling.name, own.offset)


def copied_result_tables(document: Document) -> Iterator[Copy]:
    """Rows such as `Texts.trim(" a") = "a"` show what the documented method gives, and no other."""
    stem = document.path.rpartition("/")[2].partition(".")[0]
    for passage, own in doc_comments_matching(document, _RESULT_HINT):
        if own.kind != "function":
            continue
        for row in _RESULT_ROW.finditer(passage.body):
            owner, method = row.groups()
            if owner == stem and are_siblings(method, own.name) and method in document.names:
                yield Copy(passage, row.span(2), own.name, own.name, method, own.offset)
            elif method == own.name and are_siblings(owner, stem) and f"{owner}.{method}" not in own.body():
                yield Copy(passage, row.span(1), stem, own.name, f"{owner}.{method}", own.offset)


def _doctests_without_their_subject(reading: SourceReading, syntax: Syntax) -> Iterator[DocComment]:
    parts = reading.parts
    for index, place in reading.places.items() if ">>> " in reading.prose else ():
        if place == "docstring" and ">>> " in parts[index]:
            is_named = _function_name_before(parts, index) in parts[index]
            if not is_named and (declaration := syntax.declaration_beside(reading, index)):
                yield DocComment(reading.passage_of_part(index), declaration)


def copied_examples(document: Document, reading: SourceReading, syntax: Syntax) -> Iterator[Copy]:
    """A doctest that calls one sibling, and never its own subject."""
    for passage, own in _doctests_without_their_subject(reading, syntax):
        if own.kind != "function" or own.name.strip("_") in passage.raw or own.name.startswith("_"):
            continue
        calls = [each for each in re.finditer(r"\b(\w++)\(", passage.body) if passage.is_in_sample(each.start())]
        calls = [each for each in calls if contrast(each[1], own.name) and each[1] in document.names]
        if len({each[1] for each in calls}) != 1 or calls[0][1] in own.head + own.body():
            continue
        # One that is built on the subject shows it at work.
        _, is_defined, rest = reading.code.partition(f"def {calls[0][1]}(")
        if is_defined and own.name not in rest.partition("def ")[0]:
            yield from (Copy(passage, each.span(1), own.name, own.name, each[1], own.offset) for each in calls)


def _enclosing_function(text: str, offset: int) -> tuple[str, int] | None:
    """The nearest line above that is indented less than all between, and declares a name with a bracket."""
    lines = text[max(0, offset - _FUNCTION_LENGTH) : offset].split("\n")
    indent, start = _FUNCTION_LENGTH, offset + 1
    for line in reversed(lines[offset > _FUNCTION_LENGTH :]):
        start -= len(line) + 1
        code = line.lstrip()
        if code[:1].isalpha() and len(line) - len(code) < indent:
            indent = len(line) - len(code)
            for name in re.findall(r"(\w++)\(", line[:200]):
                if certainty_in_line(re.sub(r"\w+::", "", line), name) >= TYPED:
                    return name, start
    return None


def copied_messages(document: Document, reading: SourceReading) -> Iterator[Copy]:
    """Two siblings give the same message, and it names one of them."""
    groups = defaultdict(list)
    for index, place in reading.places.items():
        if place == "message":
            groups[reading.parts[index]].append(index)
    for text, group in groups.items():
        if not 1 < len(group) <= _MOST_TWINS:
            continue
        if not (names := [each for each in tokens_of(text) if each in document.names and is_compound(each)]):
            continue
        homes = [(i, home) for i in group if (home := _enclosing_function(document.text, reading.starts[i]))]
        for (index, (own, offset)), (_, (sibling, _)) in permutations(homes, 2):
            is_used = sibling in document.text[offset : reading.starts[index]]
            if sibling in names and contrast(own, sibling) and own not in text and not is_used:
                found = re.search(rf"\b{sibling}\b", text)
                assert found
                yield Copy(reading.passage_of_part(index), found.span(), own, own, sibling, offset)


def copied_argument_names(document: Document) -> Iterator[Copy]:
    """`checkNotNull(executor, "command")`, in a file where such a string otherwise repeats the argument."""
    checks = list(_NAMED_ARGUMENT.finditer(document.text)) if "Null(" in document.text else []
    repeated = {check[1] for check in checks if check[1] == check[2]}
    for check in checks:
        if check[2] in repeated and check[2].lower() not in check[1].lower() and len(check[1]) > 3:
            home = _enclosing_function(document.text, check.start())
            if home and check[1] in tokens_of(document.text[home[1] : check.start()].partition("{")[0]):
                passage = Passage(check.start(2), check[2], "message")
                yield Copy(passage, (0, len(check[2])), check[1], check[1], check[2], home[1])
