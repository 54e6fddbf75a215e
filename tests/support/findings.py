"""Findings that are written straight into the database, for tests that need many and no scan."""

from django.utils import timezone

from docsreview.models import Finding, JobState, Repository
from docsreview.services import identity


def unscanned_repository(name="widgets"):
    repository = Repository.objects.create(name=name, key=name)
    add_scan(repository)
    return repository


def add_scan(repository):
    repository.last_scan = repository.scans.create(state=JobState.DONE, branch="main", finished_at=timezone.now())
    repository.save()


def add_findings(repository, text, count=1, path="docs/page.md", **fields):
    usual = {"kind": "typo", "rule": "misspelling", "fix": "right", "confidence": "sure", "place": "page"}
    usual |= {"cause": identity.digest(text.lower())[:16], "first_scan": repository.last_scan, "source_line": text}
    findings = [
        Finding(repository=repository, text=text, path=path, quoted_path=path, line=line, column=1, **usual | fields)
        for line in range(1, count + 1)
    ]
    for finding in findings:
        finding.set_keys()
    return Finding.objects.bulk_create(findings)
