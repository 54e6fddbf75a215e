"""The places where a file's prose mentions a name, and what stands around each."""

import re
from collections.abc import Collection, Iterator
from functools import cache, cached_property

from docsreview.engine.documents import Document, tokens_of
from docsreview.engine.findings import Place
from docsreview.engine.names.spelling import spans_of_word
from docsreview.engine.readers.passage import Passage
from docsreview.engine.regexes import regex
from docsreview.engine.token_lists import listed

_REACH = 200
_FEW_NAMES = 50
_TOKEN = regex(r"\w+")
_CHUNK_BEFORE = regex(r"[^\s\"'`<>]*+")
_ADDRESS = regex(r"://|www\.|\]\(|\w@\w|^[(\[]?[#@]|\.(?:com|org|net|html?)\b")
_FILE_SUFFIX = regex(
    r"[\w-]*+\.(?:py|pyi|c|cc|cpp|cu|h|hpp|go|rs|java|[cm]?[jt]sx?|md|rst|txt|json|ya?ml|toml|xml|sh|png|jpe?g|svg|gif"
    r"|csv|cfg|ini|log|proto|ipynb|pdf|so|pt|bin|css|gz|zip)\b(?!\()"
)
_OPEN_QUOTE = regex(r"(?:\{@\w+ [^{}]*|<(?:code|tt)>[^<>]*|[@\\](?:see|p|a|c|ref|throws) +[\w.#:]*)\Z")
_OPEN_LINK = regex(
    r"(?::(?:class|func|meth|attr|exc|data|mod|setting|signal|const|member|type|struct|macro):`(?:[^`<]*<)?[~.]*"
    r"|\{@link(?:plain)? +|@see +|@throws +)[\w.#:]*\Z"
)
_IN_A_TYPE = regex(r"\A\s*type: |@(?:type|param|returns?|property|typedef|template) +\{[^}]*\Z")
_LISTED = regex(r"\s*+(?:[\w.]++, *+)*+[\w.]*+")
_SEE_ALSO = regex(r"See [Aa]lso[ \t]*+\n[ \t]*+[-=]{3,}+\s*+((?:[ \t]*+\S[^\n]*+\n?)++)")
_QUOTED = regex(r"`([^`\s][^`\n]{0,200}+)`")
_TAGGED = regex(r"@(?:link|linkplain|code|see|throws|p) ([^{}\n]{1,200}+)")
_IN_CODE_TAGS = regex(r"<(?:code|tt)>([^<>\n]{1,200}+)")
_CALLED_BACKWARDS = regex(r"\(\w++")
_ENDS_A_LINK_TEXT = regex(r"[^`]*(?:`_|<http)")
_BLANK_LINE = regex(r"\n[ \t]*+\n")
_COMPARISON = regex(
    r"(?i)\b(?:like|unlike|similar|same as|see|from|based on|e\.g|such as|or|and|extends|use|than)\b[^.]{0,60}\Z"
)
_LINE_OF_CODE = regex(r"[;{]\s*\Z|\A\s*(?:def |class \w+[(:]|return |[\w.]+ = |[\w.]+\(.*\)\s*\Z)")
_DECLARES = regex(r"\b(?:def|fn|func)\Z")
_BINDS = regex(r"\b(?:class|function|let|mut|var|const|as|for|struct|interface|type|enum)\Z")
_ASSIGNS = regex(r"(?:, *\w+)* *:?=(?!=)|\([^()]*\) *\{\s*\Z")
_BEFORE_A_VALUE = regex(r"\s*[:=]?\s*(?:[%{\x01]|\Z)")
_BACKTICKS = regex("`+")
_LABEL = regex(
    r"\.\. _[^:]*\Z|:(?:ref|doc|cite\S*|math|eq|term|\w*user|pypi|man|pr):`[^`]*\Z"
    r"|\]\[[^\]]*\Z|(?:id|name|href)=\"[^\"]*\Z"
)
_HISTORY_PAGE = regex(
    r"change_?-?log|changes|history|(?<![a-z])news|release|what-?_?s-?_?new|migrat|upgrad|deprecat|announce"
    r"|(?:^|/)_?(?:blog|posts|archived?|proposals?|rfcs?|[a-z]{1,2}eps?|adrs?|designs?|versioned_docs|v?\d+\.[\dx.]+)[/.]"
)
_ABOUT_THE_PAST = regex(
    r"(?i)renam|deprecat|\bremoved|\bformer|previous(?:ly| version| impl)|no longer|used to be"
    r"|\bold(?:er)?\b|legacy|replace[sd]|obsolete|backwards?.compat|version(?:changed|added)|instead of"
    r"|\bwas (?:called|named)|originally|historical|prior to|earlier version"
)
_ABOUT_THE_FUTURE = regex(r"TODO|FIXME|will be added|\b(?:planned|in the future|not yet)\b")
_ABOUT_SPELLING = regex(r"(?i)typo|spell|spelt|renam|\bsic\b|did you mean")


def _quotations_in(prose: str) -> list[str]:
    """What is marked up as code within sentences, roughly but fast."""
    return _QUOTED.findall(prose) + _TAGGED.findall(prose) + _IN_CODE_TAGS.findall(prose)


def marked_words(document: Document) -> str:
    """What is written as code somewhere in the file's prose, and is not in its code: quoted, called or referred to."""
    prose = document.reading.prose
    if not prose:
        return ""
    # Backwards, the search can skip from one bracket to the next.
    called = " ".join(_CALLED_BACKWARDS.findall(prose[::-1]))[::-1]
    marked = " ".join([*_quotations_in(prose), *_SEE_ALSO.findall(prose), called])
    return listed(set(tokens_of(marked)) - document.names)


@cache
def _is_a_history_folder(folder: str) -> bool:
    return _HISTORY_PAGE.search(f"{folder}/") is not None


@cache
def tells_history(path: str) -> bool:
    """Changelogs, migration guides and proposals name what is not in today's code on purpose."""
    folder, _, name = path.lower().rpartition("/")
    return _is_a_history_folder(folder) or _HISTORY_PAGE.search(name) is not None


class Mention:
    def __init__(self, passage: Passage, start: int, end: int) -> None:
        self.passage, self.span = passage, (start, end)
        body = passage.body
        self.name = body[start:end]
        self.before = body[max(0, start - _REACH) : start].rpartition("\n")[2]
        self.after = body[end : end + _REACH].partition("\n")[0]

    @cached_property
    def is_in_sample(self) -> bool:
        return self.passage.is_in_sample(self.span[0])

    @cached_property
    def is_quoted(self) -> bool:
        """Marked up as code within a sentence."""
        if len(_BACKTICKS.findall(self.before)) % 2 == 1:
            return not _ENDS_A_LINK_TEXT.match(self.after)
        return _OPEN_QUOTE.search(self.before) is not None

    @cached_property
    def is_linked(self) -> bool:
        """Marked up as a reference that a documentation tool is to resolve."""
        if _OPEN_LINK.search(self.before) or (
            self.before.endswith("[`") and re.match(r"(?:\(\))?`\](?![(\[])", self.after)
        ):
            return True
        body, start = self.passage.body, self.span[0]
        is_listed = _LISTED.fullmatch(self.before) and re.match(r"\s*(?:[,:]|\Z)", self.after)
        return bool(is_listed) and any(
            each.end() > start for each in _SEE_ALSO.finditer(body, max(0, start - 1000), start + 1)
        )

    @property
    def place(self) -> Place:
        """Type checkers read a type comment, and the types in JSDoc's braces."""
        return "annotation" if _IN_A_TYPE.search(self.before) else self.passage.place

    @property
    def is_called(self) -> bool:
        return self.after.startswith("(") and not self.after.startswith(("(s)", "(es)"))

    @property
    def is_member(self) -> bool:
        return self.before.endswith((".", "::", "->", "#"))

    @property
    def is_file_name(self) -> bool:
        return _FILE_SUFFIX.match(self.after) is not None

    @property
    def is_suffix(self) -> bool:
        """That of a file's name."""
        return self.before.endswith(".") and _FILE_SUFFIX.match(f".{self.name}{self.after}") is not None

    @property
    def is_in_a_string(self) -> bool:
        return self.before.endswith(("'", '"')) and (self.is_in_sample or self.is_quoted)

    @property
    def is_in_a_statement(self) -> bool:
        return _LINE_OF_CODE.search(self.before + self.name + self.after) is not None

    @property
    def is_a_label(self) -> bool:
        """It only introduces a value in a message."""
        return self.passage.place == "message" and _BEFORE_A_VALUE.match(self.after) is not None

    @property
    def is_disabled_code(self) -> bool:
        """Code that is commented out, which nobody reads as documentation."""
        is_marked = self.is_in_sample or self.is_quoted or "xample" in self.surroundings(80)
        return self.passage.place == "comment" and self.is_in_a_statement and not is_marked

    @property
    def is_fragment(self) -> bool:
        """Part of an address, a label, a pattern or a word that goes on in the next line."""
        chunk_before, chunk_after = _CHUNK_BEFORE.match(self.before[::-1]), _CHUNK_BEFORE.match(self.after)
        assert chunk_before
        assert chunk_after
        return bool(
            _ADDRESS.search(chunk_before[0][::-1] + self.name + chunk_after[0].partition("](")[0])
            or _LABEL.search(self.before)
            or self.before.endswith(("\\", "%", "$", "\x01", " -", "]"))
            or self.after.startswith(("\x01", "{", "$", "%", "]:", "]_"))
            or (self.after.startswith("*") and "*" not in self.before)
            or self.after.rstrip() == "-"
            or "___" in self.name
            or self.is_in_minified_code
            or (self.name.startswith("_") and self.before.endswith(".. "))
        )

    @property
    def is_in_minified_code(self) -> bool:
        return self.passage.place == "message" and len(self.before) == len(self.after) == _REACH

    def surroundings(self, reach: int = _REACH) -> str:
        """The rest of its paragraph, as far as `reach` goes."""
        body, (start, end) = self.passage.body, self.span
        before, after = body[max(0, start - reach) : start], body[end : end + reach]
        return _BLANK_LINE.split(before)[-1] + " " + _BLANK_LINE.split(after)[0]

    @property
    def is_about_the_past(self) -> bool:
        return _ABOUT_THE_PAST.search(self.surroundings(120)) is not None

    @property
    def is_about_the_future(self) -> bool:
        return _ABOUT_THE_FUTURE.search(self.surroundings(80)) is not None

    @property
    def is_compared(self) -> bool:
        """The sentence sets it beside its subject, so it means something else."""
        return _COMPARISON.search(self.passage.body, max(0, self.span[0] - 80), self.span[0]) is not None

    @property
    def is_about_spelling(self) -> bool:
        return _ABOUT_SPELLING.search(self.surroundings(80)) is not None

    @property
    def is_introduced(self) -> bool:
        """The text gives the name a meaning of its own here, as a sample does with its variables."""
        before = self.before.rstrip()
        if _DECLARES.search(before) or (_BINDS.search(before) and (self.is_in_sample or self.is_quoted)):
            return True
        return not self.is_member and _ASSIGNS.match(self.after) is not None and not before.endswith("(")


def mentions_of(document: Document, names: Collection[str]) -> Iterator[Mention]:
    """In order of their place in the file."""
    for passage in document.passages_with(set(names)):
        body = passage.body
        if len(names) > _FEW_NAMES:
            spans = [token.span() for token in _TOKEN.finditer(body) if token[0] in names]
        else:
            spans = sorted(span for name in names for span in spans_of_word(body, name))
        yield from (Mention(passage, *span) for span in spans)
