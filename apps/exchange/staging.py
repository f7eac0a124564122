"""Gets an import's rows ready outside its transaction, since that keeps every other writer on SQLite waiting.

Rows wait in temporary tables, which belong to this connection alone and take no lock on the database.
"""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain, islice
from types import TracebackType
from typing import Any, Self

from django.db import connection, models

from apps.conferences.models import Conference, ConferenceRow

_VALUES_PER_STATEMENT = 10_000
_SQLITE_CACHE_KILOBYTES = 300_000
_quote = connection.ops.quote_name


def _fields(model: type[ConferenceRow], names: Iterable[str]) -> list[Any]:
    return [model._meta.get_field(name) for name in names]


def _defaults(model: type[ConferenceRow], names: Sequence[str]) -> dict[str, Any]:
    """Values for the model's other fields, which plain SQL does not fill in."""
    return {
        field.name: field.pre_save(model(), add=True)
        for field in model._meta.concrete_fields
        if field.name not in (*names, "id", "conference") and field.db_default is models.NOT_PROVIDED
    }


class Staging:
    """A row names its paper and person by position in the import, as new ones have no primary keys yet."""

    def __init__(self, conference: Conference) -> None:
        self._conference = conference
        self._tables: list[str] = []
        self._statements: list[tuple[str, list[Any]]] = []

    def __enter__(self) -> Self:
        if connection.vendor == "sqlite":
            # With the usual 2 MB, a million rows write the same index pages out again and again.
            self._usual_cache = connection.cursor().execute("PRAGMA cache_size").fetchone()[0]
            self.run([(f"PRAGMA cache_size = -{_SQLITE_CACHE_KILOBYTES}", [])])
        return self

    def __exit__(self, kind: object, error: BaseException | None, traceback: TracebackType | None) -> None:
        if not connection.needs_rollback:
            with connection.cursor() as cursor:
                for table in self._tables:
                    cursor.execute(f"DROP TABLE IF EXISTS {table}")
                if connection.vendor == "sqlite":
                    cursor.execute(f"PRAGMA cache_size = {self._usual_cache}")

    def stage(
        self,
        model: type[ConferenceRow],
        names: Sequence[str],
        rows: Iterable[Sequence[Any]],
        *,
        same: Mapping[str, Any] | None = None,
        on_conflict: str = "",
    ) -> None:
        """Rows to insert later. `same` has values for all of them."""
        fields = _fields(model, names)
        if any(isinstance(field, models.JSONField) for field in fields):
            rows = (
                [_prepared(field, value) for field, value in zip(fields, row, strict=True)] for row in rows
            )
        table = self._create(
            f"staged_{len(self._tables)}",
            [f"c{at} {field.db_type(connection)}" for at, field in enumerate(fields)],
        )
        if not self._fill(table, len(fields), rows):
            return
        constants = _defaults(model, names) | dict(same or {}) | {"conference": self._conference.pk}
        values = [
            f"(SELECT id FROM ids_of_{field.related_model._meta.model_name} WHERE place = c{at})"
            if field.is_relation
            else f"c{at}"
            for at, field in enumerate(fields)
        ]
        constant_fields = _fields(model, constants)
        columns = ", ".join(_quote(field.column) for field in [*fields, *constant_fields])
        # "WHERE true" keeps SQLite from reading ON CONFLICT as part of a join.
        self._statements.append(
            (
                f"INSERT INTO {_quote(model._meta.db_table)} ({columns}) "
                f"SELECT {', '.join(values + ['%s'] * len(constants))} FROM {table} WHERE true {on_conflict}",
                [_prepared(field, constants[field.name]) for field in constant_fields],
            )
        )

    def stage_updates(self, model: type[ConferenceRow], changes: Mapping[int, Mapping[str, Any]]) -> None:
        """New values for some fields of some rows, by primary key. Other fields are left alone."""
        table = _quote(model._meta.db_table)
        for field in _fields(model, sorted(set(chain(*changes.values())))):
            staged = self._create(
                f"staged_{len(self._tables)}", ["id bigint", f"value {field.db_type(connection)}"]
            )
            rows = (
                (pk, _prepared(field, new[field.name])) for pk, new in changes.items() if field.name in new
            )
            self._fill(staged, 2, rows)
            assignment = f"{_quote(field.column)} = {staged}.value"
            self._statements.append(
                (f"UPDATE {table} SET {assignment} FROM {staged} WHERE {table}.id = {staged}.id", [])
            )

    def stage_deletion(
        self, model: type[ConferenceRow], pair_ids: Iterable[tuple[int, int]], **only: str
    ) -> None:
        """Rows to delete by their paper's and reviewer's primary keys, if they have the values in `only`."""
        staged = self._create(f"staged_{len(self._tables)}", ["paper bigint", "reviewer bigint"])
        self._fill(staged, 2, pair_ids)
        conditions = [f"(paper_id, reviewer_id) IN (SELECT paper, reviewer FROM {staged})"]
        conditions += [f"{_quote(name)} = %s" for name in only]
        self._statements.append(
            (
                f"DELETE FROM {_quote(model._meta.db_table)} WHERE {' AND '.join(conditions)}",
                list(only.values()),
            )
        )

    def take(self) -> list[tuple[str, list[Any]]]:
        """The statements staged so far, for `run`."""
        statements, self._statements = self._statements, []
        return statements

    def name_ids(self, model: type[ConferenceRow], ids: Sequence[int]) -> None:
        """Give the primary keys of the import's papers or people, by position."""
        self._fill(
            self._create(f"ids_of_{model._meta.model_name}", ["place integer PRIMARY KEY", "id bigint"]),
            2,
            enumerate(ids),
        )

    @staticmethod
    def run(statements: Iterable[tuple[str, list[Any]]]) -> None:
        with connection.cursor() as cursor:
            for statement, parameters in statements:
                cursor.execute(statement, parameters)

    def _create(self, table: str, columns: Sequence[str]) -> str:
        self._tables.append(table)
        self.run([(f"CREATE TEMPORARY TABLE {table} ({', '.join(columns)})", [])])
        return table

    def _fill(self, table: str, width: int, rows: Iterable[Sequence[Any]]) -> int:
        one_row, remaining, count = f"({', '.join(['%s'] * width)})", iter(rows), 0
        while batch := list(islice(remaining, _VALUES_PER_STATEMENT // width)):
            self.run(
                [(f"INSERT INTO {table} VALUES {', '.join([one_row] * len(batch))}", list(chain(*batch)))]
            )
            count += len(batch)
        return count


def _prepared(field: Any, value: Any) -> Any:
    return field.get_db_prep_save(value, connection)
