"""Writing decisions. Callers hold the repository's lock, and have checked that they may be made."""

import json
import uuid
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from django.db import connection
from django.db.models import F, OuterRef, QuerySet, Subquery
from django.utils import timezone

from docsreview.engine.text import printable
from docsreview.errors import UserError
from docsreview.models import Decision, DismissalRule, Finding, User, Verdict
from docsreview.models.stored_edit import StoredEdit

MAX_REASON_LENGTH = 500
# Each database's way to read a JSON list of Choices as rows.
_CHOICES_AS_ROWS = {
    "sqlite": "json_extract(value, '$[0]'), json_extract(value, '$[1]'), json_extract(value, '$[2]'),"
    " json_extract(value, '$[3]') FROM json_each(%s)",
    "postgresql": "(value->>0)::bigint, (value->>1)::bigint, value->>2, value->3 FROM jsonb_array_elements(%s::jsonb)",
}


@dataclass(frozen=True)
class Action:
    """What the decisions of one key press share."""

    user: User | None
    verdict: Verdict
    reason: str = ""
    dismissal_rule: DismissalRule | None = None
    batch: uuid.UUID = field(default_factory=uuid.uuid4)


class Choice(NamedTuple):
    finding_id: int
    previous_id: int | None
    suggestion: str | None
    edits: Sequence[StoredEdit] = ()


def clean_reason(text: str) -> str:
    reason = printable(" ".join(text.split()))
    if len(reason) > MAX_REASON_LENGTH:
        raise UserError(f"A reason can have at most {MAX_REASON_LENGTH} characters. Shorten it.")
    return reason


def without_edits(findings: QuerySet[Finding]) -> list[Choice]:
    return [Choice(*row) for row in findings.values_list("pk", "decision", "fix")]


def record(action: Action, choices: Iterable[Choice]) -> list[int]:
    """Returns the ids of the findings decided."""
    choices = list(choices)
    if not choices:
        return []
    shared = {
        "user_id": action.user and action.user.pk,
        "verdict": action.verdict.value,
        "reason": action.reason,
        "dismissal_rule_id": action.dismissal_rule and action.dismissal_rule.pk,
        "batch": Decision._meta.get_field("batch").get_db_prep_value(action.batch, connection),
        "created_at": connection.ops.adapt_datetimefield_value(timezone.now()),
    }
    # One statement with one list: bulk_create takes five times as long to prepare thousands of rows.
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {Decision._meta.db_table} ({', '.join([*shared, *Choice._fields])}) "
            f"SELECT {'%s, ' * len(shared)}{_CHOICES_AS_ROWS[connection.vendor]}",
            [*shared.values(), json.dumps(choices)],
        )
    Finding.objects.filter(
        pk__in=Decision.objects.filter(batch=action.batch, verdict=action.verdict).values("finding")
    ).update(
        decision=Subquery(of_outer_finding(action.batch).values("pk")),
        verdict=action.verdict,
        pull_request=None,
        revision=F("revision") + 1,
    )
    return [choice.finding_id for choice in choices]


def of_outer_finding(batch: uuid.UUID) -> QuerySet[Decision]:
    return Decision.objects.filter(batch=batch, finding=OuterRef("pk"))
