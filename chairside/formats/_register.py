"""The papers or the reviewers, as the files build them up."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from chairside._errors import Fault, InputError
from chairside.formats import _limits as limits
from chairside.formats._table import Place

ABSENT = -1
"""The position of an id that is unknown or left out."""

_DOTTED = re.compile(r"[1-9]\d{0,2}(\.\d{3})+")
_ALIAS_FIELDS = {"easychair_id": "EasyChair id {}", "openreview_id": "{}"}


@dataclass
class Unknown:
    first_row: int | None
    rows: int = 0


class Register:
    """`positions` holds every key by which a file may refer to an entry: its id, addresses and system ids."""

    def __init__(self, noun: str, report: Callable[[Fault], None]) -> None:
        self.noun = noun
        self.entries: list[dict[str, Any]] = []
        self.positions: dict[str, int] = {}
        self.listed: dict[int, Place] = {}
        self.left_out: set[str] = set()
        self.unknown: dict[str, dict[str, Unknown]] = {}
        self._report = report
        self._known_count = 0
        self._own_rows: dict[int, Place] = {}
        self._dotted: dict[str, Place] = {}
        self._renewed: set[tuple[int, str]] = set()

    def start_from(self, entries: Iterable[Any], aliases: Mapping[str, str]) -> None:
        self.entries = [dict(vars(entry)) for entry in entries]
        self._known_count = len(self.entries)
        self.positions = {entry["id"]: at for at, entry in enumerate(self.entries)}
        for at, entry in enumerate(self.entries):
            for key in _keys(entry):
                self.positions.setdefault(key, at)
        for alias, entry_id in aliases.items():
            if entry_id in self.positions:
                self.positions.setdefault(alias, self.positions[entry_id])

    @property
    def is_open(self) -> bool:
        """With no list to check against, whatever the files mention exists."""
        return not self.listed and not self._known_count

    def define(self, entry_id: str, place: Place, **fields: Any) -> int:
        """Take in one row of a list of papers or reviewers."""
        at = self.positions.get(entry_id)
        if at is None:
            at = self._add(entry_id, place)
        entry, earlier = self.entries[at], self.listed.get(at)
        if entry["id"] != entry_id:
            if at >= self._known_count and earlier and earlier[0] == place[0]:
                self._report_shared(entry["id"], entry_id, entry_id, place)
            # A person's second row may fill gaps, but must not undo what the first one says.
            fields = {
                name: value for name, value in fields.items() if name == "emails" or not entry.get(name)
            }
            fields["emails"] = (*entry.get("emails", ()), *fields.get("emails", ()))
        else:
            file, row = self._own_rows.setdefault(at, place)
            differs = any(entry.get(name, new) != new for name, new in fields.items() if name != "emails")
            if file == place[0] and row != place[1] and (differs or _has_other_address(entry, fields)):
                self._report(Fault(f'{self.noun} "{entry_id}" differs from its row {row}', *place))
        self.listed.setdefault(at, place)
        self.update(at, place, **fields)
        return at

    def mention(self, key: str, place: Place, *, may_add: bool = False, **fields: Any) -> int:
        """The position of an entry that a row refers to, or `ABSENT`.

        `may_add` is for files that are their system's only word on who or what exists. `fields` describe an
        entry that is added, and may give it another `id` than `key`.
        """
        at = self.positions.get(key)
        if at is not None:
            return at
        if key not in self.left_out and (self.is_open or (may_add and not self.listed)):
            entry_id = fields.pop("id", key)
            at = self.positions[key] = self.positions.get(entry_id, len(self.entries))
            if at == len(self.entries):
                self.update(self._add(entry_id, place), place, **fields)
            return at
        self.unknown.setdefault(place[0], {}).setdefault(key, Unknown(place[1])).rows += 1
        return ABSENT

    def add_unlisted(self, entry_id: str, place: Place, **fields: Any) -> int:
        """Add an entry that its system leaves off the list, unless it is there."""
        if entry_id not in self.positions:
            self.update(self._add(entry_id, place), place, **fields)
        return self.positions[entry_id]

    def update(self, at: int, place: Place, **fields: Any) -> None:
        if at == ABSENT:
            return
        entry = self.entries[at]
        if "emails" in fields:
            fields["emails"] = tuple(dict.fromkeys([*fields["emails"], *entry.get("emails", ())]))
        entry.update(fields)
        for key in _keys(fields):
            if (owner := self.positions.setdefault(key, at)) != at:
                self._report_shared(self.entries[owner]["id"], entry["id"], key, place)

    def collect(self, at: int, field: str, items: Iterable[Any], *, first: bool = False) -> None:
        """Gather a list from several rows or files. It replaces the one that was known before."""
        if at != ABSENT and (at, field) not in self._renewed:
            self._renewed.add((at, field))
            self.entries[at][field] = ()
        self.extend(at, field, items, first=first)

    def extend(self, at: int, field: str, items: Iterable[Any], *, first: bool = False) -> None:
        if at != ABSENT:
            old, new = self.entries[at].get(field, ()), tuple(filter(None, items))
            self.entries[at][field] = tuple(dict.fromkeys((*new, *old) if first else (*old, *new)))

    def dotted_ids(self) -> list[tuple[str, Place]]:
        """New or unknown ids such as "1.400", if the ids met are otherwise whole numbers."""
        unknown = {
            key: (file, each.first_row) for file, keys in self.unknown.items() for key, each in keys.items()
        }
        dotted = self._dotted | {key: place for key, place in unknown.items() if _DOTTED.fullmatch(key)}
        others = {*(entry["id"] for entry in self.entries), *unknown} - dotted.keys()
        return list(dotted.items()) if others and all(map(str.isdecimal, others)) else []

    def _add(self, entry_id: str, place: Place) -> int:
        if _DOTTED.fullmatch(entry_id):
            self._dotted[entry_id] = place
        if len(self.entries) >= limits.MAX_ENTRIES:
            raise InputError(Fault(f"there may be {limits.MAX_ENTRIES:,} {self.noun}s at most", *place))
        self.positions[entry_id] = len(self.entries)
        self.entries.append({"id": entry_id})
        return len(self.entries) - 1

    def _report_shared(self, first: str, second: str, key: str, place: Place) -> None:
        self._report(Fault(f'{self.noun}s "{first}" and "{second}" both have {key}', *place))


def _has_other_address(entry: Mapping[str, Any], fields: Mapping[str, Any]) -> bool:
    return not set(fields.get("emails", ())) <= set(entry.get("emails", ()))


def _keys(fields: Mapping[str, Any]) -> list[str]:
    system_ids = [form.format(fields[name]) for name, form in _ALIAS_FIELDS.items() if fields.get(name)]
    return [*fields.get("emails", ()), *(key.lower() if "@" in key else key for key in system_ids)]
