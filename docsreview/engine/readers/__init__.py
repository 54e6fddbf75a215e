"""One reader for each format, and the choice among them."""

from docsreview.engine.readers import languages
from docsreview.engine.readers.asciidoc import AsciiDocReading
from docsreview.engine.readers.markdown import MarkdownReading, MdxReading
from docsreview.engine.readers.notebook import NotebookReading
from docsreview.engine.readers.reading import Reading
from docsreview.engine.readers.rst import RstReading
from docsreview.engine.readers.source import SourceReading
from docsreview.engine.regexes import regex

PAGES: dict[str, type[Reading]] = {
    "md": MarkdownReading,
    "markdown": MarkdownReading,
    "mdx": MdxReading,
    "rst": RstReading,
    "rest": RstReading,
    "ipynb": NotebookReading,
    "adoc": AsciiDocReading,
    "asciidoc": AsciiDocReading,
}
# Most text files are data. Those that are documentation borrow reStructuredText's habits.
_PLAIN_TEXT_PAGE = regex(
    r"(?:^|/)(?:(?:readme|install|changes|changelog|history|news|contributing|hacking|faq|todo|usage|upgrading"
    r"|release[-_]?notes)(?:\.txt)?|(?:docs?|documentation|manual)/(?:.*/)?(?!.*(?:require|constrain|word|robots))[^/]*\.txt)$"
)
_INTERPRETERS = {"python": languages.PYTHON, "sh": languages.SHELL, "node": languages.JAVASCRIPT}


def suffix_of(path: str) -> str:
    _, dot, suffix = path.rpartition("/")[2].rpartition(".")
    return suffix.lower() if dot else ""


def language_of(path: str, text: str = "") -> languages.Language | None:
    suffix = suffix_of(path)
    if not suffix and text.startswith("#!"):
        first_line = text[:100].partition("\n")[0]
        return next((language for name, language in _INTERPRETERS.items() if name in first_line), None)
    return languages.BY_SUFFIX.get(suffix) or languages.BY_NAME.get(path.rpartition("/")[2].lower())


def read(path: str, text: str, *, is_test: bool) -> Reading:
    if page := PAGES.get(suffix_of(path)):
        return page(text)
    if language := language_of(path, text):
        return SourceReading(text, language, is_test=is_test)
    return RstReading(text) if _PLAIN_TEXT_PAGE.search(path.lower()) else Reading(text)
