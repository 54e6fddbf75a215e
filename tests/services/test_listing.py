import itertools
import random
from collections import Counter

import pytest
from django.db.models import F

from docsreview.models import Fault, Finding, Presence, State, Tally, Verdict, tally_triggers
from docsreview.services import listing, purging, repositories, triage
from docsreview.services.listing import Filters, Listing
from tests.support.app import decide
from tests.support.findings import add_findings, add_scan, unscanned_repository


@pytest.fixture
def backlog(app):
    repository = unscanned_repository()
    add_findings(repository, "nofix", 9, fix=None, confidence="likely")
    add_findings(repository, "likely", 5, "src/a.py", confidence="likely", kind="identifier", rule="unknown-name")
    add_findings(repository, "narrow", 1, "Docs/Été/a.md")
    add_findings(repository, "wide", 2)
    add_scan(repository)
    add_findings(repository, "wide", 1, "src/a.py", confidence="likely", place="message")
    add_findings(unscanned_repository("other"), "wide", 4)
    return repository


def listed(repository, **filters):
    pages = [Listing(repository, Filters(**filters)).page()]
    while pages[-1].next_key:
        pages.append(Listing(repository, Filters(**filters)).page(pages[-1].next_key))
    return [(row.finding.text, row.places) for page in pages for row in page.rows]


@pytest.mark.parametrize("limit", [0, 500], ids=["many match", "few match"])
def test_a_fault_is_one_row_under_every_filter_and_paging_misses_none(backlog, monkeypatch, limit):
    monkeypatch.setattr(listing, "PAGE_SIZE", 1)
    monkeypatch.setattr(listing, "MAX_COUNTED", limit)
    assert listed(backlog) == [("wide", 3), ("narrow", 1), ("likely", 5), ("nofix", 9)]
    assert listed(backlog, kind="identifier") == listed(backlog, rule="unknown-name") == [("likely", 5)]
    assert listed(backlog, confidence="sure") == [("wide", 2), ("narrow", 1)]
    assert listed(backlog, confidence="likely") == [("wide", 1), ("likely", 5), ("nofix", 9)]
    assert listed(backlog, path="src/") == [("wide", 1), ("likely", 5)]
    assert listed(backlog, path="docs/été") == [("narrow", 1)]
    assert listed(backlog, new="1") == listed(backlog, q="WID a.py") == [("wide", 1)]
    assert listed(backlog, path="src/", kind="typo", confidence="sure") == listed(backlog, q="%") == []


def test_counts_follow_the_filters_and_say_when_they_stop(backlog, admin, monkeypatch):
    decide(backlog, admin, Verdict.DISMISSED, text="narrow")
    for filters in (Filters(kind="typo"), Filters(q="misspelling")):
        counts = Listing(backlog, filters).counts()
        assert (+Counter(counts.by_state), counts.sure, counts.limit) == ({"open": 12, "dismissed": 1}, 2, None)
    monkeypatch.setattr(listing, "MAX_COUNTED", 5)
    counts = Listing(backlog, Filters(path="docs/")).counts()
    assert (+Counter(counts.by_state), counts.sure, counts.limit) == ({"open": 6, "dismissed": 1}, 2, 5)


def assert_tallies_are_true():
    findings = list(Finding.objects.all())
    keys = ("repository_id", "state", "kind", "rule", "confidence", "verdict")
    assert {row[:-1]: row[-1] for row in Tally.objects.values_list(*keys, "places")} == Counter(
        tuple(getattr(each, key) for key in keys) for each in findings
    )
    expected = Counter()
    for each, column in itertools.product(findings, ("places", "sure_places", "fixable_places", "checksum")):
        amount = {"sure_places": each.confidence == "sure", "fixable_places": each.fix is not None}
        expected[each.repository_id, each.state, each.cause, column] += (
            each.pk + each.revision if column == "checksum" else amount.get(column, 1)
        )
    assert expected == {
        (fault.repository_id, fault.state, fault.cause, column): getattr(fault, column)
        for fault in Fault.objects.all()
        for column in ("places", "sure_places", "fixable_places", "checksum")
    }


def test_the_tallies_stay_true_however_findings_are_written(backlog, admin):
    chance = random.Random(6)
    decide(backlog, admin, text="wide")
    triage.undo(backlog, admin)
    pull_request = backlog.pull_requests.create()
    changes = [
        *({"presence": each} for each in Presence.values),
        *({"verdict": each} for each in Verdict.values),
        *({"pull_request": pull_request}, {"is_declined": True}, {"revision": F("revision") + 1}),
        *({"fix": None}, {"confidence": "sure"}, {"line": 7}),
    ]
    ids = list(backlog.findings.values_list("pk", flat=True))
    for _ in range(40):
        backlog.findings.filter(pk__in=chance.sample(ids, 5)).update(**chance.choice(changes))
        assert_tallies_are_true()
    assert backlog.findings.filter(state__in=[State.PROPOSED, State.DECLINED]).exists()
    repositories.remove(backlog)
    purging.purge(backlog.pk)
    assert_tallies_are_true()
    assert Fault.objects.get().places == 4


@pytest.mark.django_db(transaction=True)
def test_the_tallies_catch_up_with_what_a_migration_wrote(backlog):
    tally_triggers.remove("default")
    backlog.findings.filter(text="wide").delete()
    tally_triggers.install("default")
    add_findings(backlog, "later")
    assert_tallies_are_true()
