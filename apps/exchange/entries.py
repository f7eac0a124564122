"""What an import does to papers and people. Files change what they changed, and edits made here stay."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import chairside
from apps.bidding.models import Bidder
from apps.conferences.access import Access
from apps.conferences.models import Address, Person
from apps.conferences.roster import PAPER_FIELDS, REVIEWER_FIELDS, load_roster
from apps.exchange.models import FormerKey, LastImported

Values = dict[str, Any]

UNLISTED = "unlisted"
"""Marks, among a paper's last imported values, that it was withdrawn for being on no list."""

# These cannot be edited here, so the stored value is the last imported one.
_ONLY_IMPORTED = {"title", "abstract", "authors"}
_GROUNDS_FOR_CONFLICTS = {"authors", "conflict_domains", "collaborators"}


@dataclass
class Entry:
    """One paper or person of the files. `pk` is 0 for a new one, and `changes` then has all its fields."""

    key: str
    pk: int = 0
    changes: Values = field(default_factory=dict)
    before: Values = field(default_factory=dict)
    kept: list[str] = field(default_factory=list)
    last_imported: Values | None = None
    """What to remember, if that has changed."""
    emails: list[str] | None = None
    """All addresses, if they have changed."""


def _as_stored(record: chairside.Paper | chairside.Reviewer, names: Sequence[str]) -> Values:
    return {name: _as_json(getattr(record, name)) for name in names}


def _as_json(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [item if isinstance(item, str) else dict(vars(item)) for item in value]
    return value.value if isinstance(value, chairside.Role) else value


class Stored:
    """The conference as it stands, and as the files last described it."""

    def __init__(self, access: Access) -> None:
        self.access = access
        roster = load_roster(with_withdrawn=True, with_conflicts=False)
        self.last: dict[tuple[str, str], Values] = {
            (kind, key): values
            for kind, key, values in LastImported.objects.values_list("kind", "key", "values")
        }
        self.aliases = dict(FormerKey.objects.values_list("key", "person__key"))
        self.owners = dict(Address.objects.values_list("email", "person"))
        self.hidden = set(access.barred_papers().values_list("pk", flat=True))
        papers = zip(roster.paper_ids.tolist(), roster.conference.papers, strict=True)
        people = zip(roster.reviewer_ids.tolist(), roster.conference.reviewers, strict=True)
        self.papers = {paper.id: (pk, paper) for pk, paper in papers}
        self.people = {person.id: (pk, person) for pk, person in people}
        self._chose_areas = set(Bidder.objects.filter(areas_chosen=True).values_list("reviewer", flat=True))
        self._chairs = {person.pk: person for person in Person.objects.filter(role="")}

    @cached_property
    def known(self) -> chairside.Conference:
        """What the reader starts from, so that whatever differs afterwards was changed by the files."""

        def as_imported(kind: str, record: Any) -> Any:
            last = self.last.get((kind, record.id), {})
            fields = {
                name: tuple(v) if isinstance(v, list) else v
                for name, v in last.items()
                if hasattr(record, name)
            }
            return replace(record, **fields)

        return chairside.Conference(
            papers=[as_imported(LastImported.PAPER, paper) for _, paper in self.papers.values()],
            reviewers=[as_imported(LastImported.PERSON, person) for _, person in self.people.values()],
        )

    def paper_entry(self, paper: chairside.Paper, *, listed: bool) -> Entry:
        given = _as_stored(paper, PAPER_FIELDS)
        if paper.id not in self.papers:
            return Entry(paper.id, changes=given | {"file": ""}, last_imported=_remembered(given))
        pk, row = self.papers[paper.id]
        stored, last = _as_stored(row, PAPER_FIELDS), self.last.get((LastImported.PAPER, paper.id), {})
        if pk in self.hidden:
            # Otherwise a chair could lift their own conflict by editing a file.
            given |= {name: last.get(name, stored[name]) for name in _GROUNDS_FOR_CONFLICTS}
        entry = _compared(paper.id, pk, given, stored, last)
        # The files' `file` is a name to find a PDF by, and the stored one is where that PDF is kept.
        entry.changes.pop("file", None)
        entry.kept = [name for name in entry.kept if name != "file"]
        if last.get(UNLISTED) and listed:
            entry.last_imported = _remembered(given)
            if stored["withdrawn"] and not paper.withdrawn:
                entry.changes["withdrawn"] = False
        elif last.get(UNLISTED) and entry.last_imported:
            entry.last_imported[UNLISTED] = True
        return entry

    def person_entry(self, reviewer: chairside.Reviewer) -> Entry:
        given = _as_stored(reviewer, REVIEWER_FIELDS)
        if reviewer.id in self.people:
            pk, row = self.people[reviewer.id]
            last = self.last.get((LastImported.PERSON, reviewer.id), {})
            entry, emails = (
                _compared(reviewer.id, pk, given, _as_stored(row, REVIEWER_FIELDS), last),
                row.emails,
            )
            if pk in self._chose_areas and entry.changes.pop("topics", None) is not None:
                entry.kept.append("topics")
        elif chair := self._chair_among(reviewer):
            # A chair who turns up on the committee keeps their one entry, with its conflicts.
            changes = {name: value for name, value in given.items() if value not in ("", [], None)}
            entry = Entry(reviewer.id, chair.pk, changes | {"key": reviewer.id}, last_imported=given)
            emails = tuple(email for email, owner in self.owners.items() if owner == chair.pk)
        else:
            entry, emails = Entry(reviewer.id, changes=given, last_imported=given), ()
        if (merged := list(dict.fromkeys([*reviewer.emails, *emails]))) != list(emails):
            entry.emails = merged
        return entry

    def _chair_among(self, reviewer: chairside.Reviewer) -> Person | None:
        owners = [self.owners.get(email, 0) for email in reviewer.emails]
        found = [pk for pk, chair in self._chairs.items() if pk in owners or chair.key == reviewer.id]
        return self._chairs.pop(found[0]) if found else None


def _remembered(given: Values) -> Values:
    return {name: value for name, value in given.items() if name not in _ONLY_IMPORTED}


def _compared(key: str, pk: int, given: Values, stored: Values, last: Values) -> Entry:
    entry = Entry(key, pk, before=stored)
    for name, value in given.items():
        imported = last.get(name, stored[name])
        if value == imported:
            continue
        entry.last_imported = _remembered(given)
        if name in _GROUNDS_FOR_CONFLICTS and stored[name] != imported:
            value = list(dict.fromkeys([*stored[name], *value]))
        elif stored[name] not in (imported, value):
            entry.kept.append(name)
            continue
        if value != stored[name]:
            entry.changes[name] = value
    return entry


def withdrawal(stored: Stored, key: str) -> Entry:
    """For a paper that is missing from a complete list."""
    pk, _ = stored.papers[key]
    last = stored.last.get((LastImported.PAPER, key), {})
    return Entry(key, pk, {"withdrawn": True}, last_imported=last | {"withdrawn": False, UNLISTED: True})
