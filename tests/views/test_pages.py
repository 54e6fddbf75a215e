from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from docsreview.models import Verdict
from docsreview.services import scanning
from tests.support.app import decide, run_jobs, states

HTMX = {"HX-Request": "true"}


@pytest.fixture(autouse=True)
def signed_in(client, admin):
    client.force_login(admin)


def test_markup_in_a_repository_stays_text(client, scanned, admin):
    repository = scanned({"<img src=x>.md": "We recieve it.\n\n<script>alert(1)</script>\n"})
    decide(repository, admin, replacement="<img id=y>")
    for address in (repository.findings.get().get_absolute_url(), reverse("changes", args=[repository.pk])):
        page = client.get(address).text
        assert "&lt;script&gt;alert" in page
        assert "<script>alert" not in page
        assert "<img src=x" not in page
        assert "<img id=y" not in page


def test_deciding_works_without_scripts(client, repository):
    finding = repository.findings.get(text="recieve")
    reply = client.post(reverse("decide", args=[repository.pk]), {"finding": f"{finding.pk}:0", "verdict": "accepted"})
    assert reply.status_code == 302
    assert states(repository)["recieve"] == "accepted"


def test_a_permalink_opens_the_tab_that_its_finding_is_under(client, repository, admin):
    decide(repository, admin, Verdict.DISMISSED, text="recieve")
    reply = client.get(repository.findings.get(text="recieve").get_absolute_url())
    assert reply.context["filters"].state == "dismissed"
    assert "Dismissed by admin" in reply.text


def test_nonsense_in_the_address_is_ignored(client, repository):
    for nonsense in ("\0", "9" * 40, "²", "-1", "9" * 40 + ":x", "%_\\"):
        query = dict.fromkeys(("state", "kind", "confidence", "rule", "path", "new", "q", "finding", "after"), nonsense)
        assert client.get(repository.get_absolute_url(), query).status_code == 200


def test_polling_a_scan_ends_with_it(client, repository):
    address = reverse("scan-progress", args=[repository.pk, scanning.request_scan(repository).pk])
    assert "Waiting for a worker" in client.get(address, headers=HTMX).text
    run_jobs()
    reply = client.get(address, headers=HTMX)
    assert (reply.status_code, "0 new, 0 fixed" in reply.text) == (286, True)


def test_a_patch_that_leaves_fixes_out_says_so_first(client, repository, admin):
    decide(repository, admin)
    repository.findings.filter(text="recieve").update(fix="relieve")
    address = reverse("patch", args=[repository.pk])
    assert "1 fix left out" in client.get(address, follow=True).text
    assert b"+Each one comes in a separate box." in client.get(address + "?partial").content


def test_settings_are_taken_as_people_type_them(client, repository):
    typed = {"branch": " main ", "words": 'recieve, foo\r\nfoo\r\n"\\', "exclude": " docs/old files/ \r\n\r\n"}
    client.post(reverse("repository-settings", args=[repository.pk]), typed)
    run_jobs()
    repository.refresh_from_db()
    assert repository.check_settings == {"words": ["recieve", "foo", '"\\'], "exclude": ["docs/old files/"]}
    assert states(repository) == {"recieve": "withdrawn", "seperate": "open"}


def test_a_path_that_looks_vendored_is_checked_when_the_settings_include_it(client, scanned):
    repository = scanned({"README.md": "# Widgets\n", "vendor/ours/notes.md": "You will recieve a widget.\n"})
    assert states(repository) == {}
    client.post(reverse("repository-settings", args=[repository.pk]), {"include": "vendor/ours/"})
    run_jobs()
    assert states(repository) == {"recieve": "open"}


def test_bad_settings_are_refused_and_what_was_typed_is_kept(client, repository):
    typed = {"branch": "a b", "exclude": "!", "words": "keepme"}
    page = client.post(reverse("repository-settings", args=[repository.pk]), typed).text
    assert "cannot be the name of a git branch" in page
    assert "is not a valid pattern" in page
    assert "keepme" in page


def test_a_scan_that_waits_out_an_outage_can_be_tried_at_once(client, repository):
    later = timezone.now() + timedelta(minutes=5)
    scan = repository.scans.create(state="running", is_paused=True, due_at=later)
    assert "Try now" not in client.get(repository.get_absolute_url()).text, "A rate limit must be waited out"
    repository.scans.update(outage_since=timezone.now())
    assert "Try now" in client.get(repository.get_absolute_url()).text
    client.post(reverse("scan", args=[repository.pk]))
    scan.refresh_from_db()
    assert scan.due_at <= timezone.now()
