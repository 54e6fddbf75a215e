import time
from datetime import timedelta

import pytest
from django.urls import reverse
from django.utils import timezone

from docsreview import tasks
from docsreview.models import JobState, LinkCheck
from docsreview.net.probe.records import DAY
from docsreview.services import probing, repositories, scanning
from tests.checkouts import Checkout
from tests.net.web import Answer, redirect
from tests.support.app import rescan, run_jobs, states


@pytest.fixture
def url(web, settings):
    settings.INTERNAL_HOSTS = ["127.0.0.1"]
    return lambda path: web.url(path, "127.0.0.1")


def page(*urls):
    return {"README.md": "# Links\n\n" + "".join(f"See [this]({each}).\n" for each in urls)}


def turn_on(repository):
    repository.probes_links = True
    repository.save()
    rescan(repository)
    settle()


def settle():
    """A scan is followed by probing, and that by a scan when it has news."""
    run_jobs()
    run_jobs()


def days_later(monkeypatch, days):
    later = time.time() + days * DAY
    monkeypatch.setattr(time, "time", lambda: later)
    LinkCheck.objects.update(finished_at=timezone.now() - timedelta(days=2))
    probing.probe_overdue()
    settle()


def test_a_private_repository_is_probed_only_once_an_admin_asks(scanned, client, admin, web, url):
    repository = scanned(page(url("/gone"), url("/")))
    settle()
    assert (web.requests, states(repository)) == ([], {})
    client.force_login(admin)
    assert b"External links are not probed" in client.get(reverse("links", args=[repository.pk])).content

    client.post(reverse("switch-probing", args=[repository.pk]), {"probing": "on"})
    settle()
    assert states(repository) == {url("/gone"): "open"}


def test_a_public_repository_is_probed_by_default_unless_the_site_is_offline(scanned, web, url, monkeypatch):
    repository = scanned(page(url("/gone"), url("/")))
    repository.is_private = False
    repository.save()
    with monkeypatch.context() as patch:
        patch.setenv("DOCSREVIEW_OFFLINE", "1")
        rescan(repository)
        settle()
    assert web.requests == []
    rescan(repository)
    settle()
    assert states(repository) == {url("/gone"): "open"}


def test_the_scan_ends_before_any_host_is_asked(scanned, web, url):
    repository = scanned(page(url("/gone"), "missing.md"))
    repository.probes_links = True
    repository.save()
    tasks.scan(scanning.request_scan(repository).pk)
    assert (web.requests, states(repository)) == ([], {"missing.md": "open"})
    assert repository.link_check.state == JobState.QUEUED


def test_an_address_is_asked_once_for_all_repositories_and_scans(scanned, web, url, tmp_path):
    turn_on(scanned(page(url("/"), url("/"))))
    other = Checkout(tmp_path / "other").commit(page(url("/")))
    turn_on(repositories.add_from_command_line([str(other.folder)])[0])
    assert web.counts == {"/": 1}


def test_a_link_is_fixed_when_it_is_changed_or_answers_again(scanned, checkout, web, url, monkeypatch):
    repository = scanned(page(url("/"), url("/one"), url("/two")))
    turn_on(repository)
    checkout.commit(page(url("/"), url("/two")))
    rescan(repository)
    assert states(repository) == {url("/one"): "fixed", url("/two"): "open"}
    web.pages["/two"] = Answer()
    days_later(monkeypatch, 2)
    assert states(repository) == {url("/one"): "fixed", url("/two"): "fixed"}


@pytest.mark.parametrize("is_network_down", [True, False])
def test_silence_marks_nothing_fixed_and_calls_nothing_broken(scanned, web, url, monkeypatch, is_network_down):
    web.pages |= {"/docs/old/guide": redirect(301, "/docs/new/guide"), "/docs/new/guide": Answer()}
    repository = scanned(page(url("/"), url("/gone"), url("/docs/old/guide")))
    turn_on(repository)
    before = {url("/gone"): "open", url("/docs/old/guide"): "open"}
    assert states(repository) == before
    if is_network_down:
        web.close()
    web.pages = dict.fromkeys(("/", "/gone", "/docs/old/guide"), Answer(503))
    days_later(monkeypatch, 8)
    rescan(repository)
    assert states(repository) == before


def test_an_unverified_link_is_listed_apart_until_it_has_failed_on_three_days(
    scanned, client, admin, web, url, monkeypatch
):
    web.pages["/closed"] = Answer(403)
    repository = scanned(page(url("/"), url("/closed")))
    turn_on(repository)
    client.force_login(admin)
    listed = client.get(reverse("links", args=[repository.pk])).context["unverified"]
    assert ([(link.url, link.line) for link in listed], states(repository)) == ([(url("/closed"), 4)], {})
    days_later(monkeypatch, 1)
    assert states(repository) == {}
    days_later(monkeypatch, 1)
    assert states(repository) == {url("/closed"): "open"}


def test_a_host_that_no_admin_has_allowed_is_not_asked(scanned, web, url, settings):
    settings.INTERNAL_HOSTS = []
    repository = scanned(page(url("/gone")))
    turn_on(repository)
    assert (web.requests, states(repository)) == ([], {})
