"""Writing many findings without holding reviewers up."""

import contextlib
import functools
import json
import time
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import Any, TypeVar

from django.db import connection, models

from docsreview.models import Finding

BATCH_SIZE = 250
_TABLE = Finding._meta.db_table
_FIELDS = [each for each in Finding._meta.concrete_fields if not each.generated]

T = TypeVar("T")


def batches_of(items: Sequence[T]) -> Iterator[tuple[int, Sequence[T]]]:
    """Each with the count of items before it."""
    return ((start, items[start : start + BATCH_SIZE]) for start in range(0, len(items), BATCH_SIZE))


class Turns:
    """SQLite has one write lock and no queue for it, so a writer that never rests keeps all others out."""

    def __init__(self) -> None:
        self._next_at = 0.0

    @contextlib.contextmanager
    def take(self) -> Iterator[None]:
        """Around one transaction of many. Other work between two of them counts as rest."""
        if connection.vendor == "sqlite":
            time.sleep(max(0, self._next_at - time.monotonic()))
        started = time.monotonic()
        yield
        ended = time.monotonic()
        self._next_at = ended + min((ended - started) / 2, 0.1)


def prepare_saving(findings: Sequence[Finding], overwritten: Sequence[str] = ()) -> Callable[[], None]:
    """What adds these findings, or with `overwritten`, writes those fields over the rows with their ids.

    This is `bulk_create` at a fraction of its cost, and with the work in Python done before any lock is taken.
    """
    fields = [each for each in _FIELDS if overwritten or not each.primary_key]
    rows = map(attrgetter(*(each.attname for each in fields)), findings)
    names = [str(each.column) for each in fields]
    columns = ", ".join(map(connection.ops.quote_name, names))
    values: list[Any] = []
    if connection.vendor == "sqlite":
        source = "VALUES " + ", ".join([f"({', '.join(['%s'] * len(fields))})"] * len(findings))
        for row in rows:
            values += row
        for at, field in enumerate(fields):
            if isinstance(field, models.JSONField):
                values[at :: len(fields)] = map(json.dumps, values[at :: len(fields)])
    else:
        source = f"SELECT {columns} FROM json_populate_recordset(NULL::{_TABLE}, %s)"
        records = [dict(zip(names, row, strict=True)) for row in rows]
        values.append(json.dumps(records, default=lambda binary: f"\\x{binary.hex()}"))
    statement = f"INSERT INTO {_TABLE} ({columns}) {source}"
    if overwritten:
        changes = (f"{name} = excluded.{name}" for name in map(connection.ops.quote_name, overwritten))
        statement += f" ON CONFLICT (id) DO UPDATE SET {', '.join(changes)}"
    return functools.partial(execute, statement, values)


def execute(statement: str, values: Sequence[Any]) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement, values)
