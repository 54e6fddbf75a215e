import pytest
from django.utils import timezone

from docsreview import tasks
from docsreview.celery import app as celery
from docsreview.models import JobState, Scan
from docsreview.services import jobs, scanning


@pytest.fixture
def scan(repository):
    return scanning.request_scan(repository)


def expire(scan):
    Scan.objects.filter(pk=scan.pk).update(due_at=timezone.now())


def test_a_job_is_claimed_once(scan):
    assert jobs.claim(Scan, scan.pk)
    assert jobs.claim(Scan, scan.pk) is None


def test_a_worker_that_was_given_up_for_dead_cannot_write(scan):
    first = jobs.claim(Scan, scan.pk)
    expire(scan)
    second = jobs.claim(Scan, scan.pk)
    with pytest.raises(jobs.SupersededError):
        first.finish(JobState.FAILED)
    second.finish()
    assert Scan.objects.get(pk=scan.pk).state == JobState.DONE


def test_a_second_scan_waits_for_the_first(scan, repository):
    first = jobs.claim(Scan, scan.pk)
    waiting = scanning.request_scan(repository)
    assert jobs.claim(Scan, waiting.pk) is None
    first.finish()
    assert jobs.claim(Scan, waiting.pk)


def test_the_sweeper_sends_again_only_what_is_overdue(scan, django_capture_on_commit_callbacks):
    with celery.connection_for_write() as connection, connection.SimpleQueue(celery.amqp.queues["scans"]) as queue:
        queue.clear()
        with django_capture_on_commit_callbacks(execute=True):
            jobs.sweep()
            expire(scan)
            jobs.sweep()
        assert queue.qsize() == 1
        message = queue.get(timeout=60)
        message.ack()
    assert (message.headers["task"], message.payload[0]) == ("scan", [scan.pk])


def test_a_job_that_keeps_killing_its_worker_is_given_up(scan):
    for _ in range(jobs.MAX_TRIES):
        jobs.claim(Scan, scan.pk)
        expire(scan)
    tasks.scan(scan.pk)
    assert "Its worker stopped 5 times" in Scan.objects.get(pk=scan.pk).error


def test_an_unexpected_error_fails_the_job_without_showing_its_text(scan):
    jobs.run(Scan, scan.pk, lambda claim: {}["a secret"])
    scan.refresh_from_db()
    assert scan.state == JobState.FAILED
    assert "secret" not in scan.error
