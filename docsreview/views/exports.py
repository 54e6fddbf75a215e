"""Findings as CSV and as SARIF. Both take the review page's filters."""

import csv
import io
import itertools
import re
from collections.abc import Iterator

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_safe

from docsreview.engine import findings as engine
from docsreview.engine.sarif import sarif_log
from docsreview.models import Finding, Repository, State
from docsreview.models.finding import Origin
from docsreview.models.stored_edit import unquote_path
from docsreview.services import listing
from docsreview.views.guards import get_repository
from docsreview.views.triage_parts import filters_of

_COLUMNS = ("state", "kind", "rule", "confidence", "path", "line", "column", "text", "fix", "message")
_DECISION_COLUMNS = ("decided_by", "decided_at", "reason")
# What a spreadsheet would run as a formula, or turn into a number, a date or a truth value.
_NOT_TEXT = re.compile(r"\s*[=+\-@'\uff1d\uff0b\uff0d\uff20]|[\t\r\n]|[\s$(.]*\d[\d\s.,:/%)e+-]*$|(true|false)$", re.I)
_CHUNK = 1000


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": content_disposition_header(True, name) or ""}


def _name(repository: Repository, suffix: str) -> str:
    return f"{slugify(repository.name.replace('/', '-')) or 'docs'}-findings.{suffix}"


def _chosen(request: HttpRequest, repository: Repository, usual_states: list[str]) -> QuerySet[Finding]:
    filters = filters_of(request, "")
    findings = listing.matching(repository, filters).filter(
        state__in=[filters.state] if filters.state else usual_states
    )
    return findings.order_by("position", "column").defer("evidence", "candidates", "lines_before", "lines_after")


def _cell(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _NOT_TEXT.match(value) else value


def _record(finding: Finding) -> list[object]:
    values = [getattr(finding, "replacement" if column == "fix" else column) for column in _COLUMNS]
    decided: tuple[object, ...] = ("", "", "")
    if decision := finding.decision:
        who = decision.user.username if decision.user else ""
        decided = who, decision.created_at.isoformat(timespec="seconds"), decision.reason
    return [_cell(value) for value in (*values, *decided)]


def _csv_chunks(findings: QuerySet[Finding]) -> Iterator[str]:
    # Without a byte order mark, Excel does not read it as UTF-8.
    yield "\ufeff" + ",".join((*_COLUMNS, *_DECISION_COLUMNS)) + "\r\n"
    records = map(_record, findings.select_related("decision__user").iterator(_CHUNK))
    while chunk := list(itertools.islice(records, _CHUNK)):
        text = io.StringIO()
        csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(chunk)
        yield text.getvalue()


@require_safe
def as_csv(request: HttpRequest, repository_id: int) -> StreamingHttpResponse:
    repository = get_repository(request, repository_id)
    chunks = _csv_chunks(_chosen(request, repository, State.values))
    return StreamingHttpResponse(
        chunks, content_type="text/csv; charset=utf-8", headers=attachment(_name(repository, "csv"))
    )


def _for_the_engine(finding: Finding) -> engine.Finding:
    fields = {name: getattr(finding, name) for name in engine.Finding._fields if name not in ("candidates", "evidence")}
    fields |= {"path": unquote_path(finding.quoted_path), "fix": finding.replacement}
    return engine.Finding(**fields)


@require_safe
def as_sarif(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id)
    unfixed = [state for state in State.values if state not in (State.DISMISSED, State.FIXED)]
    findings = _chosen(request, repository, unfixed).filter(origin=Origin.RULE).select_related("decision")
    skipped = [engine.Notice(**each) for each in repository.last_scan.skipped] if repository.last_scan else []
    log = sarif_log([_for_the_engine(finding) for finding in findings.iterator(_CHUNK)], skipped)
    return JsonResponse(log, content_type="application/sarif+json", headers=attachment(_name(repository, "sarif")))
