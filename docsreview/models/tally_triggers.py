"""Triggers that keep `Tally` and `Fault` true, whoever writes a finding and however.

They are taken away before migrating and put back afterwards: SQLite alters a table by making it anew.
"""

from collections.abc import Iterator
from typing import Any, NamedTuple

from django.db import connections, transaction

_FINDINGS = "docsreview_finding"
_ROWS_OF_EVENT = {"insert": ("new",), "update": ("new", "old"), "delete": ("old",)}
_SIGNS = {"new": 1, "old": -1}
_WATCHED = ("state", "cause", "kind", "rule", "confidence", "verdict", "fix", "revision")


class _Table(NamedTuple):
    name: str
    keys: tuple[str, ...]
    sums: dict[str, str]
    """What one finding, `{row}`, adds to each column."""

    def values(self, row: str) -> str:
        sums = (f"{_SIGNS[row]} * ({term.format(row=row)}) AS {column}" for column, term in self.sums.items())
        return ", ".join([*(f"{row}.{key}" for key in self.keys), *sums])

    def add(self, rows: str) -> str:
        keys, sums = ", ".join(self.keys), ", ".join(self.sums)
        additions = ", ".join(f"{column} = {self.name}.{column} + excluded.{column}" for column in self.sums)
        return f"INSERT INTO {self.name} ({keys}, {sums}) {rows} ON CONFLICT ({keys}) DO UPDATE SET {additions};"

    def add_up(self, rows: str) -> str:
        keys, sums = ", ".join(self.keys), [f"sum({column})" for column in self.sums]
        changes = " OR ".join(f"{each} <> 0" for each in sums)
        totals = f"SELECT {keys}, {', '.join(sums)} FROM ({rows}) AS changes GROUP BY {keys} HAVING {changes}"
        # In one order, so that two writers cannot deadlock.
        return self.add(f"{totals} ORDER BY {keys}")

    def prune(self) -> str:
        return f"DELETE FROM {self.name} WHERE places <= 0;"


_TABLES = (
    _Table("docsreview_tally", ("repository_id", "state", "kind", "rule", "confidence", "verdict"), {"places": "1"}),
    _Table(
        "docsreview_fault",
        ("repository_id", "state", "cause", "kind", "rule"),
        {
            "places": "1",
            "sure_places": "CASE WHEN {row}.confidence = 'sure' THEN 1 ELSE 0 END",
            "fixable_places": "CASE WHEN {row}.fix IS NULL THEN 0 ELSE 1 END",
            "checksum": "{row}.id + {row}.revision",
        },
    ),
)


def _for_sqlite(event: str, rows: tuple[str, ...]) -> Iterator[str]:
    body = [table.add(f"SELECT {table.values(row)} WHERE true") for table in _TABLES for row in rows]
    body += [table.prune() for table in _TABLES if "old" in rows]
    when = "WHEN " + " OR ".join(f"old.{each} IS NOT new.{each}" for each in _WATCHED) if event == "update" else ""
    yield f"CREATE TRIGGER tally_{event} AFTER {event} ON {_FINDINGS} {when} BEGIN {' '.join(body)} END"


def _for_postgresql(event: str, rows: tuple[str, ...]) -> Iterator[str]:
    # Once for each statement: a row that is updated thousands of times in one transaction gets slower every time.
    body = " ".join(
        table.add_up(" UNION ALL ".join(f"SELECT {table.values(row)} FROM {row}_rows AS {row}" for row in rows))
        + table.prune()
        for table in _TABLES
    )
    yield (
        f"CREATE FUNCTION tally_{event}() RETURNS trigger LANGUAGE plpgsql AS "
        f"$$ #variable_conflict use_column\nBEGIN {body} RETURN NULL; END $$"
    )
    tables = " ".join(f"{row} TABLE AS {row}_rows" for row in rows)
    yield (
        f"CREATE TRIGGER tally_{event} AFTER {event} ON {_FINDINGS} REFERENCING {tables} "
        f"FOR EACH STATEMENT EXECUTE FUNCTION tally_{event}()"
    )


def remove(using: str, plan: Any = True, **signal: Any) -> None:
    """`plan` is empty when there is nothing to migrate."""
    connection = connections[using]
    drop = "TRIGGER IF EXISTS tally_{}" if connection.vendor == "sqlite" else "FUNCTION IF EXISTS tally_{} CASCADE"
    with connection.cursor() as cursor:
        for event in _ROWS_OF_EVENT if plan else ():
            cursor.execute(f"DROP {drop.format(event)}")


def install(using: str, **signal: Any) -> None:
    """Counts afresh too, as findings may have changed while there were no triggers."""
    connection = connections[using]
    is_sqlite = connection.vendor == "sqlite"
    with transaction.atomic(using), connection.cursor() as cursor:
        catalogue = "sqlite_master WHERE name" if is_sqlite else "pg_trigger WHERE tgname"
        cursor.execute(f"SELECT 1 FROM {catalogue} = 'tally_update'")
        if cursor.fetchone() or not {table.name for table in _TABLES} <= set(connection.introspection.table_names()):
            return
        for event, rows in _ROWS_OF_EVENT.items():
            for statement in (_for_sqlite if is_sqlite else _for_postgresql)(event, rows):
                cursor.execute(statement)
        for table in _TABLES:
            cursor.execute(f"DELETE FROM {table.name}")
            cursor.execute(table.add_up(f"SELECT {table.values('new')} FROM {_FINDINGS} AS new"))
