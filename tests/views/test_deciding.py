"""Decisions as the review page sends them."""

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from docsreview.models import Decision, User, Verdict
from tests.support.app import decide
from tests.support.findings import add_findings, add_scan, unscanned_repository

HTMX = {"HX-Request": "true"}


@pytest.fixture
def backlog(client, admin):
    client.force_login(admin)
    return unscanned_repository()


@pytest.fixture
def post(client, backlog):
    def send(name="decide", query="", **fields):
        loaded = " ".join(f"{cause}:1" for cause in backlog.findings.values_list("cause", flat=True))
        return client.post(reverse(name, args=[backlog.pk]) + query, {"loaded": loaded, **fields}, headers=HTMX)

    return send


def references(findings):
    return [f"{each.pk}:{each.revision}" for each in findings]


def faults(repository):
    return [fault.reference for fault in repository.faults.filter(state="open")]


def accepted(repository):
    return list(repository.findings.filter(state="accepted").order_by("pk"))


def test_a_fault_is_accepted_but_for_the_places_left_out(backlog, post):
    places = add_findings(backlog, "teh", 5)
    shown, listed = references(places[:1]), references(places[:2])
    reply = post(verdict="accepted", shown=shown, listed=listed, finding=shown, fault=faults(backlog))
    assert accepted(backlog) == [places[0], *places[2:]]
    assert reply.context["finding"] == places[1]


def test_a_row_means_only_the_places_that_pass_the_filters(backlog, post):
    inside = add_findings(backlog, "teh", 2)
    add_findings(backlog, "teh", 2, "src/a.py")
    post(query="?path=docs/", verdict="accepted", fault=faults(backlog))
    assert accepted(backlog) == inside


@pytest.mark.parametrize("place", ["message", "annotation"])
def test_what_the_program_uses_is_accepted_only_when_ticked_in_one_opened_fault(backlog, post, place):
    prose = add_findings(backlog, "teh") + add_findings(backlog, "adn")
    used = add_findings(backlog, "teh", 2, "a.py", place=place)
    assert "2 places are used by the program" in post(verdict="accepted", fault=faults(backlog)).text
    post("undo")
    post(verdict="accepted", finding=references(backlog.findings.all()))
    post("accept-sure", scan=backlog.last_scan_id)
    assert accepted(backlog) == prose
    post(verdict="accepted", finding=references(used))
    assert accepted(backlog) == prose + used


def test_a_fix_of_ones_own_is_carried_to_the_places_where_it_is_right(backlog, post):
    words = [*add_findings(backlog, "teh"), *add_findings(backlog, "Teh", fix="Right"), *add_findings(backlog, "TEH")]
    post(fix="then", shown=references(words[:1]), fault=faults(backlog))
    assert [each.replacement for each in accepted(backlog)] == ["then", "Then", "THEN"]
    links = [add_findings(backlog, "gone.md", 1, path, kind="link")[0] for path in ("a/x.md", "a/y.md", "b/x.md")]
    reply = post(fix="here.md", shown=references(links[:1]), fault=faults(backlog))
    assert accepted(backlog)[3:] == links[:2]
    assert "1 other needs a fix" in reply.text


def test_a_fault_that_somebody_decided_in_part_meanwhile_is_a_conflict(backlog, post):
    add_findings(backlog, "teh", 3)
    seen = faults(backlog)
    decide(backlog, User.objects.create_user("other"), Verdict.DISMISSED, line=2)
    reply = post(verdict="accepted", fault=seen)
    assert (reply.status_code, accepted(backlog)) == (409, [])
    assert "other has dismissed the finding at docs/page.md:2" in reply.text


def test_no_rule_is_made_from_a_finding_that_somebody_accepted_meanwhile(backlog, post):
    seen = references(add_findings(backlog, "teh"))
    decide(backlog, User.objects.create_user("other"))
    assert "other has accepted" in post(shown=seen, scope="text").text
    assert not backlog.dismissal_rules.exists()


def test_a_double_click_on_a_fault_is_one_decision(backlog, post):
    add_findings(backlog, "teh", 3)
    seen = faults(backlog)
    assert [post(verdict="accepted", fault=seen).status_code for _ in range(2)] == [200, 200]
    assert Decision.objects.count() == 3


def test_accepting_all_sure_fixes_takes_nothing_that_was_not_shown(backlog, post):
    sure = add_findings(backlog, "teh", 2)
    add_findings(backlog, "adn", confidence="likely")
    add_findings(backlog, "gone.md", kind="link")
    shown_scan = backlog.last_scan_id
    add_scan(backlog)
    assert "A scan has finished meanwhile" in post("accept-sure", scan=shown_scan).text
    add_findings(backlog, "unseen", first_scan=backlog.scans.create())
    post("accept-sure", "?kind=typo", scan=backlog.last_scan_id)
    assert accepted(backlog) == sure
    post("undo")
    assert accepted(backlog) == []


def test_a_fault_of_another_repository_is_not_reached(backlog, post):
    other = unscanned_repository("other")
    (finding,) = add_findings(other, "teh")
    assert post(verdict="dismissed", fault=faults(other)).status_code == 409
    assert post(scope="text", shown=references([finding])).status_code == 422
    assert not Decision.objects.exists()


def test_nonsense_is_refused_and_changes_nothing(backlog, post):
    shown = references(add_findings(backlog, "teh"))
    for fields in (
        {"fault": "a:b", "verdict": "accepted"},
        {"finding": "\u0663:1", "verdict": "accepted"},
        {"shown": shown, "verdict": "maybe"},
        {"shown": shown, "listed": shown, "verdict": "accepted"},
        {"shown": shown, "verdict": "dismissed", "reason": "x" * 501},
        {"shown": shown, "scope": "path", "under": "elsewhere/"},
        {"shown": shown, "scope": "path", "under": "!"},
        {"shown": shown, "scope": "path", "under": "*p*a*g*e*.*"},
    ):
        assert post(**fields).status_code == 422, fields
    assert not Decision.objects.exists()


def test_a_diff_drops_the_indentation_that_its_lines_share(client, backlog):
    (finding,) = add_findings(backlog, "teh", lines_before=["    if it:", ""])
    backlog.findings.update(source_line="      # teh", column=9)
    lines = client.get(finding.get_absolute_url()).context["lines"]
    assert [line.before for line in lines] == ["if it:", "", "  # ", "  # "]


def test_the_history_says_who_decided_what_and_why(client, backlog, post):
    (finding,) = add_findings(backlog, "teh")
    post(shown=references([finding]), verdict="dismissed", scope="here", reason=" A <b>name</b>\r\n")
    post("undo")
    page = client.get(finding.get_absolute_url()).text
    assert "Dismissed by admin" in page
    assert "<q>A &lt;b&gt;name&lt;/b&gt;</q>" in page
    assert "Undone" in page


@pytest.mark.parametrize("size", [50, 150])
def test_the_number_of_queries_is_fixed(client, backlog, size):
    for number in range(size):
        places = add_findings(backlog, f"word{number}", 20 if number < 5 else 1)
        unscanned_repository(f"other{number}")
    address = backlog.get_absolute_url()
    loaded = f"{places[0].cause}:{places[0].pk}"
    requests = {
        "list": lambda: client.get(address),
        "tallied filter": lambda: client.get(f"{address}?kind=typo"),
        "filter by path": lambda: client.get(f"{address}?path=docs"),
        "home": lambda: client.get("/"),
        "decision": lambda: client.post(
            f"{address}decide/", {"verdict": "accepted", "shown": references(places), "loaded": loaded}, headers=HTMX
        ),
        "all sure": lambda: client.post(f"{address}accept-sure/", {"scan": backlog.last_scan_id}),
    }
    counts = {}
    for name, request in requests.items():
        with CaptureQueriesContext(connection) as queries:
            assert request().status_code in (200, 302)
        counts[name] = sum("SAVEPOINT" not in each["sql"] for each in queries)
    assert counts == {"list": 11, "tallied filter": 11, "filter by path": 14, "home": 4, "decision": 14, "all sure": 9}
