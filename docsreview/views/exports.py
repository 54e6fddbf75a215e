"""Findings as CSV and as SARIF. Both take the review page's filters."""

import csv
import io
import itertools
import json
import re
from collections.abc import Iterator, Sequence
from typing import Any

from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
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
_DECISION_COLUMNS = {
    "decided_by": "decision__user__username",
    "decided_at": "decision__created_at",
    "reason": "decision__reason",
}
# What a spreadsheet would run as a formula, or turn into a number, a date or a truth value.
_NOT_TEXT = re.compile(r"\s*[=+\-@'\uff1d\uff0b\uff0d\uff20]|[\t\r\n]|[\s$(.]*\d[\d\s.,:/%)e+-]*$|(true|false)$", re.I)
_CHUNK = 1000
_LEVELS_ABOVE_A_RESULT = 4


def attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": content_disposition_header(True, name) or ""}


def _name(repository: Repository, suffix: str) -> str:
    return f"{slugify(repository.name.replace('/', '-')) or 'docs'}-findings.{suffix}"


def _chosen(request: HttpRequest, repository: Repository, usual_states: list[str]) -> QuerySet[Finding]:
    filters = filters_of(request, "")
    findings = listing.matching(repository, filters).filter(
        state__in=[filters.state] if filters.state else usual_states
    )
    return findings.order_by("position", "column")


def _cell(value: object) -> object:
    return f"'{value}" if isinstance(value, str) and _NOT_TEXT.match(value) else value


def _rows(findings: QuerySet[Finding], columns: Sequence[str]) -> Iterator[list[Any]]:
    """With what the reviewer accepted as `fix`. Making a Finding of each would take most of an export's time."""
    at = columns.index("fix")
    for *row, accepted in findings.values_list(*columns, "decision__edits").iterator(_CHUNK):
        if accepted:
            row[at] = accepted[0]["new"]
        yield row


def _record(row: list[Any]) -> list[object]:
    *values, who, when, reason = row
    decided = (who or "", when.isoformat(timespec="seconds"), reason) if when else ("", "", "")
    return [_cell(value) for value in (*values, *decided)]


def _csv_chunks(findings: QuerySet[Finding]) -> Iterator[str]:
    # Without a byte order mark, Excel does not read it as UTF-8.
    yield "\ufeff" + ",".join((*_COLUMNS, *_DECISION_COLUMNS)) + "\r\n"
    records = map(_record, _rows(findings, (*_COLUMNS, *_DECISION_COLUMNS.values())))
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


def _for_the_engine(findings: QuerySet[Finding]) -> list[engine.Finding]:
    names = [name for name in engine.Finding._fields if name not in engine.Finding._field_defaults]
    rows = _rows(findings, ["quoted_path" if name == "path" else name for name in names])
    return [each._replace(path=unquote_path(each.path)) for each in itertools.starmap(engine.Finding, rows)]


def _as_json(value: object, levels: int) -> str:
    """Takes that many levels apart, since the server's other threads wait for as long as one `dumps` runs."""
    if levels and isinstance(value, dict):
        return "{" + ",".join(f"{json.dumps(key)}:{_as_json(each, levels - 1)}" for key, each in value.items()) + "}"
    if levels and isinstance(value, list):
        return "[" + ",".join(_as_json(each, levels - 1) for each in value) + "]"
    return json.dumps(value)


@require_safe
def as_sarif(request: HttpRequest, repository_id: int) -> HttpResponse:
    repository = get_repository(request, repository_id)
    unfixed = [state for state in State.values if state not in (State.DISMISSED, State.FIXED)]
    findings = _chosen(request, repository, unfixed).filter(origin=Origin.RULE)
    skipped = [engine.Notice(**each) for each in repository.last_scan.skipped] if repository.last_scan else []
    log = _as_json(sarif_log(_for_the_engine(findings), skipped), _LEVELS_ABOVE_A_RESULT)
    return HttpResponse(log, content_type="application/sarif+json", headers=attachment(_name(repository, "sarif")))
