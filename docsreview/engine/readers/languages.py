"""How each programming language writes its comments and strings.

Every pattern opens with a plain character and has no group, which lets the regular expression engine skip from one
candidate to the next. None can look further than its own end without matching, so lexing stays linear.
"""

import re
from functools import cached_property

_SLASH_COMMENTS = r"//[^\n]*+(?:\n[ \t]*+//[^\n]*+)*+"
_BLOCK_COMMENT = r"/\*[^*]*+(?:\*(?!/)[^*]*+)*+(?:\*/)?"
_MORE_HASH_LINES = r"[^\n]*+(?:\n[ \t]*+#[^\n]*+)*+"
_HASH_COMMENTS = rf"#{_MORE_HASH_LINES}"
_SPACED_HASH_COMMENTS = rf"#(?<!\S#){_MORE_HASH_LINES}"
_CHARACTER = r"'(?:[^'\\\n]|\\[^\n][^'\n]{0,8}+)'"


def _string(quote: str, *, spans_lines: bool = False, unless_after: str = "") -> str:
    plain = rf"[^{quote}\\]*+" if spans_lines else rf"[^{quote}\\\n]*+"
    guard = rf"(?<!{unless_after}{quote})" if unless_after else ""
    return rf"{quote}{guard}{plain}(?:\\.{plain})*+{quote}?"


def _long_string(quote: str) -> str:
    plain = rf"[^{quote}\\]*+"
    return rf"{quote * 3}{plain}(?:(?:\\.|{quote}(?!{quote * 2})){plain})*+(?:{quote * 3})?"


_DOUBLE, _SINGLE = _string('"'), _string("'")
_RAW_CPP = r'"(?<=R")(?:\(.*?(?:\)"|\Z)|\w{1,16}\(.*?(?:\)\w{1,16}"|\Z))'
_RAW_RUST = r'"(?:(?<=r##").*?(?:"##|\Z)|(?<=r#").*?(?:"#|\Z)|(?<=\Wr")[^"]*+"?)'
_VERBATIM_CSHARP = r'"(?<=@")[^"]*+(?:""[^"]*+)*+"?'
_REGEX_LITERAL = (
    r"/(?:(?<=[(,=:!\[~]/)|(?<=[,=:?&|~]\s/)|(?<=\s\s/)|(?<=return /))(?![ >])"
    r"(?:[^/\\\[\n]|\\.|\[(?:[^\]\\\n]|\\.){0,200}+\]){1,500}+/"
)
_TEMPLATE = r"`(?:[^`\\$]++|\\.|\$\{(?:[^{}`]++|`[^`]{0,2000}+`|\{[^{}]{0,2000}+\}){0,100}+\}|\$)*+`?"
_HERE_DOCUMENT = r"""<<(?<!<<<)[-~]?[ ]?['"\\]?[A-Z][A-Z_]+['"]?[^\n]*+.*?(?:\n[ \t]*+[A-Z][A-Z_]+(?=\n)|\Z)"""


class Language:
    def __init__(self, name: str, comment_openers: tuple[str, ...], *tokens: str, has_messages: bool = True) -> None:
        self.name = name
        self.comment_openers = comment_openers
        self.has_messages = has_messages
        self._tokens = tokens

    @cached_property
    def lexer(self) -> re.Pattern[str]:
        return re.compile(f"({'|'.join(self._tokens)})", re.DOTALL)


def _like_c(name: str, *strings: str) -> Language:
    return Language(name, ("//", "/*"), _SLASH_COMMENTS, _BLOCK_COMMENT, *strings)


PYTHON = Language("python", ("#",), _HASH_COMMENTS, _long_string('"'), _long_string("'"), _DOUBLE, _SINGLE)
CPP = _like_c("cpp", _RAW_CPP, _DOUBLE, _CHARACTER)
JAVA = _like_c("java", _long_string('"'), _DOUBLE, _CHARACTER)
KOTLIN = _like_c("kotlin", r'""".*?(?:"""(?!")|\Z)', _DOUBLE, _CHARACTER)
CSHARP = _like_c("csharp", _VERBATIM_CSHARP, r'""".*?(?:"""(?!")|\Z)', _DOUBLE, _CHARACTER)
SWIFT = _like_c("swift", _long_string('"'), _DOUBLE)
GO = _like_c("go", _DOUBLE, _CHARACTER, "`[^`]*+`?")
RUST = _like_c("rust", _RAW_RUST, _string('"', spans_lines=True), _CHARACTER)
# In JSX, an apostrophe after a letter is text.
JAVASCRIPT = _like_c("javascript", _REGEX_LITERAL, _DOUBLE, _string("'", unless_after=r"\w"), _TEMPLATE)
PROTOBUF = _like_c("protobuf", _DOUBLE, _SINGLE)
SHELL = Language(
    "shell",
    ("#",),
    _SPACED_HASH_COMMENTS,
    _HERE_DOCUMENT,
    r"\\.",
    r'"(?:[^"\\$]++|\\.|\$\((?:[^()]|\([^()]{0,500}+\)){0,500}+\)|\$)*+"?',
    r"'[^']*+'?",
)
RUBY = Language(
    "ruby",
    ("#", "=begin"),
    _SPACED_HASH_COMMENTS,
    r"=(?<![^\n]=)begin\b.*?(?:\n=end|\Z)",
    _HERE_DOCUMENT,
    _REGEX_LITERAL,
    _DOUBLE,
    _SINGLE,
)
TOML = Language(
    "toml", ("#",), _HASH_COMMENTS, _long_string('"'), r"'''.*?(?:'''|\Z)", _DOUBLE, r"'[^'\n]*+'?", has_messages=False
)
# YAML, and the build files that comment as it does. A quote opens a string only at the start of a value.
CONFIGURATION = Language(
    "configuration",
    ("#",),
    _SPACED_HASH_COMMENTS,
    _string('"', unless_after=r"\w"),
    _string("'", unless_after=r"\w"),
    has_messages=False,
)

_SUFFIXES = {
    PYTHON: "py pyi pyx pxd bzl",
    CPP: "c h cc cpp cxx c++ hh hpp hxx h++ inl ipp tcc cu cuh mm",
    JAVA: "java",
    KOTLIN: "kt kts scala",
    CSHARP: "cs",
    SWIFT: "swift",
    GO: "go",
    RUST: "rs",
    JAVASCRIPT: "js jsx mjs cjs ts tsx mts cts",
    PROTOBUF: "proto thrift fbs",
    SHELL: "sh bash zsh",
    RUBY: "rb rake gemspec",
    TOML: "toml",
    CONFIGURATION: "yaml yml cfg ini cmake mk dockerfile",
}
BY_SUFFIX = {suffix: language for language, suffixes in _SUFFIXES.items() for suffix in suffixes.split()}
BY_NAME = dict.fromkeys(("makefile", "dockerfile", "cmakelists.txt"), CONFIGURATION)
