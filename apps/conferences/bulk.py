from collections.abc import Iterable, Sequence
from itertools import chain, islice
from typing import Any

from django.db import connection

from apps.conferences.models import Conference, ConferenceRow

_VALUES_PER_STATEMENT = 10_000


def insert_rows(
    model: type[ConferenceRow],
    conference: Conference,
    columns: Sequence[str],
    rows: Iterable[Sequence[Any]],
    *,
    on_conflict: str = "",
) -> None:
    """Insert plain values without building model instances, which is what costs time at a million rows.

    No defaults are applied. `on_conflict` is SQL that SQLite and PostgreSQL share, never user input.
    """
    quote = connection.ops.quote_name
    start = (
        f"INSERT INTO {quote(model._meta.db_table)} (conference_id, {', '.join(map(quote, columns))}) VALUES"
    )
    one_row = f"({int(conference.pk)}{', %s' * len(columns)})"
    remaining = iter(rows)
    with connection.cursor() as cursor:
        while batch := list(islice(remaining, _VALUES_PER_STATEMENT // len(columns))):
            cursor.execute(f"{start} {', '.join([one_row] * len(batch))} {on_conflict}", list(chain(*batch)))
