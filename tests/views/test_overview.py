"""The home page, a repository's overview, and the exports."""

import csv
import io
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from docsreview.models import Verdict
from docsreview.views import home
from docsreview.views.chart import line_chart
from tests.support.app import decide
from tests.support.findings import add_findings, unscanned_repository


@pytest.fixture(autouse=True)
def signed_in(client, admin):
    client.force_login(admin)


def test_the_home_page_ranks_pages_and_searches_repositories(client, monkeypatch):
    for name, count in (("few", 1), ("none", 0), ("many", 3)):
        add_findings(unscanned_repository(name), "teh", count)
    monkeypatch.setattr(home, "PAGE_SIZE", 2)

    def listed(**query):
        return [(each.name, each.open_count) for each in client.get("/", query).context["repositories"]]

    assert listed() == [("many", 3), ("few", 1)]
    assert listed(page=2) == listed(q=" NON\0 ") == [("none", 0)]


def test_the_overview_has_the_worst_folders_and_each_rules_acceptance(client, admin):
    repository = unscanned_repository()
    for path, count in (("docs/api/a.md", 3), ("docs/b.md", 1), ("src/pkg/c.py", 2), ("README.md", 1)):
        add_findings(repository, "teh", count, path)
    add_findings(repository, "gone.md", 4, kind="link", rule="broken-link")
    decide(repository, admin, kind="link")
    decide(repository, admin, Verdict.DISMISSED, kind="link", line=1)
    context = client.get(reverse("overview", args=[repository.pk])).context
    assert context["folders"] == [("docs/", 4), ("docs/api/", 3), ("src/pkg/", 2), ("", 1)]
    assert [(each.rule, each.percent) for each in context["rules"]] == [("misspelling", None), ("broken-link", 75)]
    assert {each.key: each.last for each in context["chart"].series} == {"link": 0, "typo": 7, "identifier": 0}


def test_the_chart_places_points_by_time_on_a_round_scale():
    now = timezone.now()
    history = [(now - timedelta(days=days), {"typo": count}) for days, count in ((4, 71), (3, 40), (0, 0))]
    chart = line_chart(history, {"typo": "Typos"})
    assert chart.ticks == [80, 60, 40, 20, 0]
    assert [point[:2] for point in chart.series[0].points] == [
        ("0.00", "11.25"),
        ("25.00", "50.00"),
        ("100.00", "100.00"),
    ]


def test_csv_cells_stay_text(client):
    repository = unscanned_repository()
    risky = ["=1+1", " @SUM(A1)", "-x", "+x", "\tx", "007", "1e5", "3/4", "TRUE", "'x"]
    plain = ['a,"b"\nc', "café", "2nd"]
    for number, text in enumerate(risky + plain):
        add_findings(repository, text, path=f"a{number:02}.md")
    reply = client.get(reverse("export-csv", args=[repository.pk]))
    rows = csv.DictReader(io.StringIO(reply.getvalue().decode("utf-8-sig"), newline=""))
    assert [row["text"] for row in rows] == [f"'{text}" for text in risky] + plain


def test_exports_follow_the_filters_and_sarif_leaves_out_what_was_dismissed(client, admin):
    repository = unscanned_repository()
    for text in ("teh", "adn", "wiht"):
        add_findings(repository, text, path=f"{text}.md")
    decide(repository, admin, Verdict.DISMISSED, text="adn")
    decide(repository, admin, replacement="then", text="teh")
    (run,) = client.get(reverse("export-sarif", args=[repository.pk])).json()["runs"]
    fixes = [each["fixes"][0]["artifactChanges"][0]["replacements"][0]["insertedContent"] for each in run["results"]]
    assert fixes == [{"text": "then"}, {"text": "right"}]
    reply = client.get(reverse("export-csv", args=[repository.pk]), {"state": "dismissed"})
    (row,) = csv.DictReader(io.StringIO(reply.getvalue().decode("utf-8-sig")))
    assert (row["text"], row["decided_by"]) == ("adn", "admin")
