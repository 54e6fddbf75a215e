"""Reading findings for the review page."""

from typing import NamedTuple

from django.db.models import Count, Q, QuerySet

from docsreview.models import Finding, Repository, State

PAGE_SIZE = 100


class Filters(NamedTuple):
    """Named as in the page's address."""

    state: str = State.OPEN.value
    kind: str = ""
    confidence: str = ""
    cause: str = ""
    q: str = ""

    @property
    def is_narrowed(self) -> bool:
        return bool(self.kind or self.confidence or self.cause or self.q)


class Page(NamedTuple):
    findings: list[Finding]
    next_key: str
    """What to ask for the next page with; empty on the last."""


def _matching(repository: Repository, filters: Filters) -> QuerySet[Finding]:
    exact = {"kind": filters.kind, "confidence": filters.confidence, "cause": filters.cause}
    findings = repository.findings.filter(**{name: value for name, value in exact.items() if value})
    for word in filters.q.split():
        findings = findings.filter(
            Q(text__icontains=word) | Q(fix__icontains=word) | Q(path__icontains=word) | Q(rule__iexact=word)
        )
    return findings


def counts(repository: Repository, filters: Filters) -> dict[str, int]:
    """How many findings pass the filters, in each state."""
    found = dict(_matching(repository, filters).values_list("state").annotate(count=Count("*")))
    return {state: found.get(state, 0) for state in State.values}


def page(repository: Repository, filters: Filters, after: str = "") -> Page:
    findings = _matching(repository, filters).filter(state=filters.state).select_related("decision")
    last_id, _, last_rank = after.partition(":")
    if last_id.isdecimal():
        findings = findings.filter(Q(rank__gt=last_rank) | Q(pk__gt=last_id[:18]), rank__gte=last_rank)
    rows = list(findings.order_by("rank", "id")[: PAGE_SIZE + 1])
    shown = rows[:PAGE_SIZE]
    return Page(shown, f"{shown[-1].pk}:{shown[-1].rank}" if len(rows) > PAGE_SIZE else "")


def accepted(repository: Repository) -> QuerySet[Finding]:
    return repository.findings.filter(state=State.ACCEPTED)
