"""Fixed phrases, and pairs of words that are never right together."""

from docsreview.engine.english.word_classes import words
from docsreview.engine.grammar.pattern import Mistake, Pattern, Spot

# Each line is a phrase with its wrong word in brackets. A bar separates choices, and $ is the end of a clause.
_PHRASES = """
    as [follow>follows] $
    at [lease>least]
    [visa>vice] versa
    per [say>se] $
    could|should|would|must [of>have] been|had|done
    [weather>whether] or not
    [weather>whether] the|a|to|this|it
    to|will|may|might|can|not|would|could [loose>lose] the|data|any|all|some|its|their|your|information|precision
    [their>there] is|are|was|were|exists|isn't|aren't
    [there>their] own|respective
    has|have [not>no] attribute|effect|way|idea|value|impact|support
    need|does|do|did|should|will|must [no>not] be|have|exist|support|contain
    the|an|no|any|side|same|take|takes [affect>effect] on|of|$
    not|will|may|can|doesn't|won't [effect>affect] the|any|how|other|your
    to|will [insure>ensure] that|the|we|it|all
    [specially>especially] if|when
    always|never|can|will|should|must|we [us>use]
    inherit|inherits|inheriting [for>from]
    will|may|can|would|could result [to>in]
    is|are|be|not [dependant>dependent]
    [dependant>dependent] on|upon
    the [later>latter] is|case|will|can|has|being
    to|will|can|and|we|, [covert>convert] a|an|the|it|to|them|all|values|from
    to|not|can|we|you|should [relay>rely] on
    one|two [ore>or] more
    for|of|in|all|keep|to|with [theses>these] cases|are|two|values|files|functions|methods|options
    go|goes|going|pass|passes|passed|iterate|iterates|iterating|loop|walk [though>through] the|all|a|each|every
    go|goes|going|pass|passes|passed|iterate|iterates|iterating|loop|walk [thorough>through]
    to|could|can|cannot|can't|couldn't [fine>find] the|a|an|any|all|it
    could|can|did not [fine>find]
    it [many>may] be|not|have|take
    [many>may] not be
    case|cases|situation|situations|scenario|scenarios|place|places [were>where] the|we|you|a|an|it|there
    [were>where] we|you|it|they|users can|need|want|have|are|is
    is|are|be|not [to>too] large|big|small|long|many|much|slow|short|late|high|low $
    [too>to] be|use|get|make|do
    to|will|can|should|must [chose>choose]
    to|will|can|should|must [sent>send] a|the|an|it
    make|makes|making [sue>sure]
    makes|make|making [since>sense] $
    in [oder>order] to
    in [additional>addition] to
    as [wel|will>well] as
    [aa|a>as] well as
    no [loner>longer]
    depends|depend|depending [of>on] the|a|how|whether|what|your
    based [of>on] the|a|an
    consists|consist|consisting [in>of] two|three|several
    instead [off>of]
    the [fist>first]
    the|a|same [from>form] of
    to|will|should|can [except>accept] a|an
    that we|you [except>expect]
    does|do|doesn't|don't|not|to|must|should [exits>exist] $
    is|are [suppose>supposed] to
    [a>at] least one|two
    [a>at] the same time
    [an>and] so on
    [the>there] is|are no|a|an|some|many|two|several
    if|when|because|since|that [the>they] are|were|have|don't
    does|do|did|can|could|should|will|must|is [note>not] be|have|exist|support|supported
"""
_CLAUSE_ENDS = words(". , : ; ) ! ?") | {""}


def _may_be(token: str, choices: frozenset[str] | None) -> bool:
    """Tokens have no punctuation, and `don't` is two of them."""
    return choices is None or token in choices or not _CLAUSE_ENDS.isdisjoint(choices) or token == "t"


class _Phrase:
    def __init__(self, line: str) -> None:
        parts = line.split()
        self.wrong = next(place for place, part in enumerate(parts) if part.startswith("["))
        parts[self.wrong], _, self.fix = parts[self.wrong].strip("[]").partition(">")
        self.choices = [frozenset(part.split("|")) for part in parts]
        self.choices = [each | _CLAUSE_ENDS if "$" in each else each for each in self.choices]
        # Suspects are found by a pair of plain words: the wrong one with the one after it, or else the one before.
        after = self.choices[self.wrong + 1 : self.wrong + 2]
        self.pair_start = self.wrong if after and "" not in after[0] else self.wrong - 1

    def judge(self, spot: Spot) -> Mistake | None:
        steps = range(-self.pair_start, len(self.choices) - self.pair_start)
        if not all(spot[step] in choices for step, choices in zip(steps, self.choices, strict=True)):
            return None
        wrong = self.wrong - self.pair_start
        if spot.is_joined_to_next(steps[-1]) or spot.written(wrong)[1:] != spot[wrong][1:] or spot[steps[0] - 1] == "-":
            return None
        phrase = " ".join(self.fix if step == wrong else spot[step] for step in steps if spot[step] not in _CLAUSE_ENDS)
        return Mistake(wrong, self.fix, f'the phrase is "{phrase}"')

    def pattern(self) -> Pattern:
        first, second = self.choices[self.pair_start : self.pair_start + 2]
        before = self.choices[self.pair_start - 1] if self.pair_start else None
        after = next(iter(self.choices[self.pair_start + 2 :]), None)

        def around(previous: str, following: str) -> bool:
            return _may_be(previous, before) and _may_be(following, after)

        is_plain = before is not None and _CLAUSE_ENDS.isdisjoint(before)
        return Pattern(first, second.__contains__, self.judge, around, before | {"t"} if before and is_plain else None)


PATTERNS = tuple(_Phrase(line).pattern() for line in _PHRASES.strip().splitlines())
