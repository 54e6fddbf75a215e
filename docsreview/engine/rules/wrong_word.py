"""A real word that its neighbours rule out.

| Kind | Examples |
|---|---|
| `a` or `an`, by sound | `a empty list`, `an unique key`, `a HTTP header` |
| Words that sound or look alike | `slower then`, `it's own`, `your not`, `read form the file` |
| A verb's form | `can be use`, `will creates`, `this method return` |
| Singular and plural | `the number of file`, `how much rows`, `keys that needs` |
| Fixed phrases | `at lease`, `visa versa`, `as follow:` |

It is `sure` only for the plainest of these, such as the wrong article before a dictionary word.

It gives no advice on style. It leaves alone what speakers differ on (`a SQL` or `an SQL`, `an historic`), and `a` as
the name of a variable.
"""

from docsreview.engine.documents import Document
from docsreview.engine.findings import Finding
from docsreview.engine.grammar import articles, confusions, number, phrases, verbs
from docsreview.engine.grammar.pattern import Mistake, Spot
from docsreview.engine.grammar.sieve import Sieve
from docsreview.engine.paragraphs import Paragraph, in_case_of, suspect_places
from docsreview.engine.regexes import regex
from docsreview.engine.rules.rule import Rule, collected

_TOKEN = regex(r"\W{0,200}+(\w+)")
_SIEVE = Sieve((*phrases.PATTERNS, *articles.PATTERNS, *confusions.PATTERNS, *verbs.PATTERNS, *number.PATTERNS))


def _next_token(paragraph: Paragraph, index: int) -> str:
    """It may stand in markup, where the paragraph hides it."""
    token = _TOKEN.match(paragraph.passage.body, paragraph.piece(index).end)
    return token[1] if token else ""


def _mistake_at(paragraph: Paragraph, index: int) -> Mistake | None:
    gap = paragraph.gap(index)
    if not paragraph.word(index + 1) or ("\n" not in gap and len(gap.strip("*")) != 1):
        return None
    first, _, ending = paragraph.word(index).partition("'")
    following = _next_token(paragraph, index)
    pairs = [(first, ending), (ending, following)] if ending else [(first, following)]
    mistakes = (pattern.judge(Spot(paragraph, index)) for pair in pairs for pattern in _SIEVE.patterns_at(*pair))
    return next(filter(None, mistakes), None)


def _finding(document: Document, paragraph: Paragraph, index: int, mistake: Mistake) -> Finding | None:
    first, last = paragraph.piece(index), paragraph.piece(index + mistake.length - 1)
    text = paragraph.passage.raw[first.start : last.end]
    if (
        "\n" in text
        or not first.text[0].isalpha()
        or sum(map(str.isalpha, paragraph.nearby(index))) < 2
        or paragraph.is_foreign(index)
    ):
        return None
    fix, *others = (in_case_of(first.text, each) for each in (mistake.fix, *mistake.others))
    return RULE.finding(
        document,
        paragraph.passage,
        (first.start, last.end),
        fix,
        sure=mistake.is_sure and not paragraph.is_in_heading(index),
        message=f"{text} should be {fix}: {mistake.reason}",
        cause=f"{text.lower()} {mistake.fix}: {mistake.reason}",
        candidates=others,
    )


def wrong_words(document: Document) -> list[Finding]:
    findings = (
        _finding(document, paragraph, index + mistake.step, mistake)
        for paragraph, index in suspect_places(document, _SIEVE.among)
        if (mistake := _mistake_at(paragraph, index))
    )
    return list(filter(None, findings))


RULE = Rule("wrong-word", "typo", __doc__, (wrong_words,), collected(wrong_words))
