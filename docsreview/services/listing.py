"""Reading findings for the review page, which has a row for each fault.

Kind, rule and confidence are answered from the tallies, whatever the number of findings. The other filters have to
look at findings, and stop counting at `MAX_COUNTED`.
"""

from collections import Counter
from collections.abc import Collection
from functools import cached_property
from typing import NamedTuple

from django.db.models import Case, Count, Exists, F, OuterRef, Q, QuerySet, Subquery, When
from django.db.models.expressions import Combinable
from django.db.models.functions import Coalesce

from docsreview.engine.rules import RULES
from docsreview.models import Fault, Finding, Repository, State, Tally
from docsreview.models.finding import path_key
from docsreview.models.tally import TIER

PAGE_SIZE = 30
MAX_COUNTED = 500
_ROW_FIELDS = ("origin", "kind", "cause", "path", "line", "text", "fix", "message", "confidence", "place", "state")


class Filters(NamedTuple):
    """Named as in the page's address."""

    state: str = State.OPEN.value
    kind: str = ""
    rule: str = ""
    confidence: str = ""
    path: str = ""
    new: str = ""
    q: str = ""

    @property
    def is_narrowed(self) -> bool:
        return any(self[1:])

    @property
    def is_tallied(self) -> bool:
        return not (self.path or self.new or self.q)

    def exactly(self, *names: str) -> dict[str, str]:
        return {name: value for name in names if (value := getattr(self, name))}


class Row(NamedTuple):
    finding: Finding
    """Of its places that pass the filters, the first sure one, or else the first."""
    places: int
    reference: str


class Page(NamedTuple):
    rows: list[Row]
    next_key: str
    """What to ask for the next page with; empty on the last."""


class Counts(NamedTuple):
    by_state: dict[str, int]
    sure: int
    """Of those to review."""
    limit: int | None = None
    """A count above this stands for "more than this"."""


def _condition(repository: Repository, filters: Filters) -> Q:
    condition = Q(**filters.exactly("kind", "rule", "confidence"))
    if filters.path:
        # No byte of UTF-8 is as high as 0xff.
        condition &= Q(position__gte=path_key(filters.path), position__lt=path_key(filters.path) + b"\xff")
    if filters.new:
        condition &= Q(first_scan=repository.last_scan_id or 0)
    for word in filters.q.lower().split():
        condition &= Q(rule=word) if word in RULES else Q(search_text__contains=word)
    return condition


def matching(repository: Repository, filters: Filters) -> QuerySet[Finding]:
    """The findings that pass the filters, in any state."""
    return repository.findings.filter(_condition(repository, filters))


def accepted(repository: Repository) -> QuerySet[Finding]:
    return repository.findings.filter(state=State.ACCEPTED)


class Listing:
    """What one request shows of a repository's findings."""

    def __init__(self, repository: Repository, filters: Filters) -> None:
        self.repository, self.filters = repository, filters
        self._findings = matching(repository, filters)
        if filters.q and not (filters.path or filters.new):
            # Leads SQLite to the index that holds the text to search.
            self._findings = self._findings.order_by("state", "cause")

    @cached_property
    def _tallies(self) -> list[Tally]:
        return list(self.repository.tallies.all())

    @property
    def accepted_count(self) -> int:
        """Whatever the filters."""
        return sum(each.places for each in self._tallies if each.state == State.ACCEPTED)

    @property
    def rules(self) -> set[str]:
        """Those that have findings here."""
        return {each.rule for each in self._tallies}

    @cached_property
    def _few(self) -> list[tuple[str, str, str]] | None:
        """The state, confidence and cause of every match, unless there are too many."""
        found = self._findings.filter(state__in=State.values).values_list("state", "confidence", "cause")
        few = list(found[: MAX_COUNTED + 1])
        return few if len(few) <= MAX_COUNTED else None

    def counts(self) -> Counts:
        found: Counter[tuple[str, str]] = Counter()
        if self.filters.is_tallied:
            wanted = self.filters.exactly("kind", "rule", "confidence").items()
            for each in self._tallies:
                if wanted <= vars(each).items():
                    found[each.state, each.confidence] += each.places
        elif self._few is not None:
            found.update(each[:2] for each in self._few)
        else:
            return self._counts_up_to_the_limit()
        by_state = {state: sum(n for key, n in found.items() if key[0] == state) for state in State.values}
        return Counts(by_state, found[State.OPEN, "sure"])

    def _counts_up_to_the_limit(self) -> Counts:
        def count(**conditions: str) -> int:
            return self._findings.filter(**conditions).values("state")[: MAX_COUNTED + 1].count()

        held = {each.state for each in self._tallies}
        by_state = {state: count(state=state) if state in held else 0 for state in State.values}
        return Counts(by_state, count(state=State.OPEN, confidence="sure"), MAX_COUNTED)

    def page(self, after: str = "") -> Page:
        faults = self._faults()
        rank, _, rest = after.partition(":")
        if rank.isdecimal():
            rule, _, cause = rest.partition(":")
            is_later = Q(rank__gt=rank[:9]) | Q(rule__gt=rule) | Q(rule=rule, cause__gt=cause)
            faults = faults.filter(is_later, rank__gte=rank[:9])
        order: Combinable = F("rank")
        if not self.filters.is_tallied and self._few is not None:
            # A sum, so that these few are sorted, and not sought among all in the order of their index.
            order += 0
            faults = faults.filter(cause__in={cause for _, _, cause in self._few})
        elif not self.filters.is_tallied:
            faults = faults.filter(Exists(self._places_of_outer_fault()))
        found = list(self._with_first_place(faults).order_by(order, "rule", "cause")[: PAGE_SIZE + 1])
        last = found[PAGE_SIZE - 1] if len(found) > PAGE_SIZE else None
        return Page(self._rows(found[:PAGE_SIZE]), f"{last.rank}:{last.rule}:{last.cause}" if last else "")

    def rows_of(self, causes: Collection[str]) -> list[Row]:
        """For those causes that have places under this tab."""
        return self._rows(list(self._with_first_place(self._faults().filter(cause__in=causes))))

    def fault_of(self, cause: str) -> tuple[str, int] | None:
        """Its reference, and how many of its places pass the filters."""
        faults = list(self._faults().filter(cause=cause))
        return (faults[0].reference, self._place_counts(faults).get(cause, 0)) if faults else None

    def places(self, cause: str) -> QuerySet[Finding]:
        return self._findings.filter(state=self.filters.state, cause=cause).order_by("position", "pk")

    def _faults(self) -> QuerySet[Fault]:
        faults = self.repository.faults.filter(state=self.filters.state, **self.filters.exactly("kind", "rule"))
        by_confidence = {"": Q(), "sure": Q(rank__lt=TIER), "likely": Q(places__gt=F("sure_places"))}
        return faults.filter(by_confidence[self.filters.confidence])

    def _places_of_outer_fault(self) -> QuerySet[Finding]:
        return self._findings.filter(state=self.filters.state, cause=OuterRef("cause"))

    def _with_first_place(self, faults: QuerySet[Fault]) -> QuerySet[Fault]:
        places = self._places_of_outer_fault().order_by("position").values("pk")
        # A fault is best shown at a place where it is sure.
        first_sure = Case(When(sure_places__gt=0, then=Subquery(places.filter(confidence="sure")[:1])))
        return faults.annotate(first_id=Coalesce(first_sure, Subquery(places[:1])))

    def _rows(self, faults: list[Fault]) -> list[Row]:
        if not faults:
            return []
        first_ids = {fault.cause: vars(fault)["first_id"] for fault in faults}
        first = Finding.objects.select_related("decision").only(*_ROW_FIELDS, "has_regressed", "decision__edits")
        found = {each.cause: each for each in first.filter(pk__in=first_ids.values())}
        places = self._place_counts(faults)
        return [
            Row(found[fault.cause], places.get(fault.cause, 1), fault.reference)
            for fault in faults
            if fault.cause in found
        ]

    def _place_counts(self, faults: list[Fault]) -> dict[str, int]:
        confidence = self.filters.confidence
        if self.filters.is_tallied:
            return {
                each.cause: {"": each.places, "sure": each.sure_places}.get(confidence, each.places - each.sure_places)
                for each in faults
            }
        places = self._findings.filter(state=self.filters.state, cause__in=[each.cause for each in faults])
        return dict(places.order_by().values_list("cause").annotate(count=Count("*")))
