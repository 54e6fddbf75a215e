"""Fetches that meet a limit, an outage or a damaged clone."""

import contextlib
import hashlib
import itertools
import os
import random
import socket
import threading
import time
from datetime import timedelta

import pytest
from django.utils import timezone

from docsreview.forges.api import DownError
from docsreview.forges.github import GitHub
from docsreview.git import clones, remotes, runner
from docsreview.models import JobState, Scan
from docsreview.services import changes, jobs, repositories, sources
from tests.support.app import click, decide, rescan, states
from tests.support.github_replies import Reply
from tests.support.jobs import resume
from tests.support.samples import TWO_TYPOS


@contextlib.contextmanager
def endless_answer(start, more):
    """A server that sends `start`, and then `more` twenty times a second. Yields its address."""

    def answer():
        with contextlib.suppress(OSError), listener.accept()[0] as connection:
            connection.sendall(start)
            while True:
                connection.sendall(more)
                time.sleep(0.05)

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=answer, daemon=True).start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"


def test_an_answer_that_trickles_for_ever_is_an_outage(monkeypatch):
    monkeypatch.setenv("DOCSREVIEW_FORGE_TIMEOUT_SECONDS", "2")
    with endless_answer(b"HTTP/1.1 200 OK\r\n\r\n", b" ") as url, pytest.raises(DownError, match="is not answering"):
        GitHub(url, "token").person()


def test_a_fetch_that_takes_too_long_is_ended_and_not_tried_again(app, monkeypatch):
    monkeypatch.setattr(remotes, "TRANSFER_TIMEOUT_SECONDS", 1)
    with endless_answer(b"HTTP/1.1 200 OK\r\n\r\n", b"0" * 100) as url:
        scan = rescan(*repositories.add_from_command_line([f"{url}/owner/name"]))
    assert (scan.state, "which is the limit" in scan.error) == (JobState.FAILED, True)


def test_a_repository_that_the_forge_calls_too_large_is_refused_before_any_fetch(github, hosted):
    repository = hosted(github)
    sources.clone_of(repository).discard()
    github.details["size"] = clones.LARGEST_CLONE // 1024 + 1
    assert "more than 20 GB of history" in rescan(repository).error
    assert not sources.clone_of(repository).git_dir.exists()


@pytest.mark.parametrize(
    ("limit", "value", "message"), [("LARGEST_CLONE", 2**20, "of history"), ("SPARE_DISK", 2**60, "nearly full")]
)
def test_a_fetch_is_stopped_as_it_outgrows_its_room(github, hosted, checkout, monkeypatch, limit, value, message):
    repository = hosted(github)
    chance = random.Random(0)
    checkout.commit({f"{number}.bin": chance.randbytes(2**14) for number in range(120)}).git("push", "origin", "main")
    monkeypatch.setattr(runner, "_TICK_SECONDS", 0.001)
    with monkeypatch.context() as lowered:
        lowered.setattr(clones, limit, value)
        assert message in rescan(repository).error
    assert not list(sources.clone_of(repository).git_dir.glob("objects/pack/tmp_*"))
    assert (rescan(repository).error, len(states(repository))) == ("", 2)


@pytest.mark.parametrize("requests", ["GET /api/v3/repos/.*", "GET .*/info/refs", "POST .*/git-upload-pack"])
def test_an_outage_pauses_a_scan_for_longer_and_longer_but_not_for_ever(github, hosted, requests):
    repository = hosted(github)

    def after_an_outage_of(**length):
        Scan.objects.filter(pk=scan.pk).update(outage_since=timezone.now() - timedelta(**length))
        github.mishaps[requests] = Reply(503)
        return resume(scan)

    github.mishaps[requests] = Reply(503)
    scan = rescan(repository)
    assert (scan.is_paused, scan.tries) == (True, 0)
    assert timedelta(seconds=30) < after_an_outage_of(minutes=4).due_at - timezone.now() < timedelta(minutes=3)
    assert after_an_outage_of(hours=5).due_at - timezone.now() <= timedelta(minutes=5)
    assert after_an_outage_of(hours=7).state == JobState.FAILED


def test_asking_for_a_scan_ends_the_pause_of_an_outage_but_not_that_of_a_rate_limit(github, hosted):
    repository = hosted(github)
    for reply, is_woken in ((Reply(503), True), (Reply(429, {}, (("Retry-After", "600"),)), False)):
        github.mishaps["GET .*"] = reply
        paused = rescan(repository)
        assert rescan(repository) == paused
        claim = jobs.claim(Scan, paused.pk)
        assert bool(claim) == is_woken
        if claim:
            claim.finish()


def test_a_renamed_repository_is_found_although_another_has_taken_its_name(github, hosted):
    repository = hosted(github)
    old_name, other = repository.name, github.create_repository()
    github.rename(old_name, "owner/gadgets")
    github.rename(other, old_name)
    assert (rescan(repository).error, repository.name) == ("", "owner/gadgets")


def test_the_loose_objects_of_many_fetches_are_packed(github, hosted, checkout):
    repository = hosted(github)
    git_dir = sources.clone_of(repository).git_dir
    # git judges by one folder of the 256.
    texts = (f"{number}\n" for number in itertools.count())
    sampled = (each for each in texts if hashlib.sha1(f"blob {len(each)}\0{each}".encode()).hexdigest()[:2] == "17")
    checkout.commit({f"{number}.txt": next(sampled) for number in range(10)}).git("push", "origin", "main")
    rescan(repository)
    assert len(list(git_dir.glob("objects/17/*"))) >= 10, "Not twice in a day"
    os.utime(git_dir / "tidied", (0, 0))
    rescan(repository)
    assert not list(git_dir.glob("objects/17/*"))
    assert rescan(repository).found == 2


def object_file(repository, checkout, name):
    digest = checkout.git("rev-parse", name).strip()
    return sources.clone_of(repository).git_dir / "objects" / digest[:2] / digest[2:]


def cut_short(path, length=0):
    data = path.read_bytes()
    path.unlink()
    path.write_bytes(data[:length])


def test_a_clone_that_a_power_cut_has_damaged_is_made_anew(github, hosted, checkout, admin):
    repository = hosted(github, TWO_TYPOS)
    decide(repository, admin)
    git_dir = sources.clone_of(repository).git_dir
    objects = [object_file(repository, checkout, name) for name in ("HEAD", "HEAD^{tree}", "HEAD:README.md")]
    for path in (*objects, git_dir / "HEAD", git_dir / "refs/heads/tip"):
        cut_short(path)
        scan = rescan(repository)
        assert (scan.error, scan.found, scan.skipped) == ("", 2, []), path
    cut_short(objects[2], 40)
    assert click(repository, admin).number == 1


def test_a_preview_makes_a_damaged_clone_anew_too(github, hosted, checkout, admin):
    repository = hosted(github, TWO_TYPOS)
    decide(repository, admin)
    cut_short(object_file(repository, checkout, "HEAD:README.md"))
    assert b"+You will receive" in changes.build_patch(repository).data
