"""Merges a conference that was read from files into a stored one."""

from dataclasses import asdict, dataclass
from typing import Any

from django.db import transaction

import chairside
from apps.assignment.drafts import create_draft
from apps.assignment.models import State
from apps.bidding.models import Bid, Origin
from apps.calibration.models import Review
from apps.conferences.access import Access, Refused
from apps.conferences.bulk import insert_rows
from apps.conferences.models import Address, Conference, Conflict, Paper, Person
from apps.conferences.roster import PAPER_FIELDS, REVIEWER_FIELDS
from apps.conferences.services import record_authorships
from apps.profiles.models import Citation, Publication, Signal
from apps.profiles.signal_files import delete_signal_files, label_signal, write_signal


@dataclass(frozen=True)
class _Ids:
    """Primary keys, by position in what was read."""

    papers: list[int]
    reviewers: list[int]

    def rows(self, pairs: chairside.Pairs, *extra: Any) -> list[tuple[Any, ...]]:
        return [
            (self.papers[paper], self.reviewers[reviewer], value, *extra)
            for (paper, reviewer), value in zip(pairs, pairs.values.tolist(), strict=True)
        ]


def store(access: Access, read: chairside.Conference) -> None:
    """Add and update, all or nothing. Nothing is deleted, and bids that people entered here stay."""
    conference = access.conference
    signal = write_signal(conference, read.scores) if read.scores else None
    try:
        with transaction.atomic():
            ids = _Ids(_store_papers(conference, read), _store_reviewers(conference, read))
            _store_links(conference, read, ids)
            _store_publications(conference, read, ids)
            record_authorships(conference)
            if signal:
                label_signal(conference, signal[0], ids.papers, ids.reviewers)
                Signal.objects.create(
                    conference=conference, source=Signal.IMPORTED, name=signal[0], fingerprint=signal[1]
                )
            if read.assignment:
                _store_assignment(access, read, ids)
    except BaseException:
        if signal:
            delete_signal_files(conference, signal[0])
        raise


def _store_papers(conference: Conference, read: chairside.Conference) -> list[int]:
    rows = [
        Paper(conference=conference, key=paper.id, **_fields(paper, PAPER_FIELDS)) for paper in read.papers
    ]
    Paper.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["conference", "key"], update_fields=PAPER_FIELDS
    )
    return [row.pk for row in rows]


def _store_reviewers(conference: Conference, read: chairside.Conference) -> list[int]:
    keys = set(Person.objects.values_list("key", flat=True))
    chairs = dict(Address.objects.filter(person__role="").values_list("email", "person"))
    for reviewer in read.reviewers:
        # A chair who turns up on the committee keeps their one entry, with its conflicts.
        for person_id in {chairs[email] for email in reviewer.emails if email in chairs}:
            if reviewer.id not in keys:
                Person.objects.filter(pk=person_id, role="").update(key=reviewer.id, role=reviewer.role)
                keys.add(reviewer.id)
    rows = [Person(conference=conference, key=r.id, **_fields(r, REVIEWER_FIELDS)) for r in read.reviewers]
    Person.objects.bulk_create(
        rows, update_conflicts=True, unique_fields=["conference", "key"], update_fields=REVIEWER_FIELDS
    )
    owners = dict(Address.objects.values_list("email", "person"))
    addresses = [
        (row.pk, email, rank)
        for row, reviewer in zip(rows, read.reviewers, strict=True)
        for rank, email in enumerate(reviewer.emails)
    ]
    for person_id, email, _ in addresses:
        if owners.get(email, person_id) != person_id:
            raise Refused(f"{email} belongs to {Person.objects.get(pk=owners[email])} already.")
    insert_rows(
        Address,
        conference,
        ["person_id", "email", "rank"],
        addresses,
        on_conflict="ON CONFLICT (conference_id, email) DO UPDATE SET rank = excluded.rank",
    )
    return [row.pk for row in rows]


def _fields(record: chairside.Paper | chairside.Reviewer, names: list[str]) -> dict[str, Any]:
    values = asdict(record)
    return {name: values[name] for name in names}


def _store_links(conference: Conference, read: chairside.Conference, ids: _Ids) -> None:
    pair = ["paper_id", "reviewer_id"]
    update = "ON CONFLICT (paper_id, reviewer_id) DO UPDATE SET"
    insert_rows(
        Bid,
        conference,
        [*pair, "level", "origin"],
        ids.rows(read.bids, Origin.IMPORTED.value),
        on_conflict=f"{update} level = excluded.level WHERE {Bid._meta.db_table}.origin = excluded.origin",
    )
    insert_rows(
        Conflict,
        conference,
        ["paper_id", "person_id", "reason", "kind"],
        ids.rows(read.conflicts, Conflict.IMPORTED),
        on_conflict="ON CONFLICT DO NOTHING",
    )
    cited = (row[:2] for row in ids.rows(read.citations))
    insert_rows(Citation, conference, pair, cited, on_conflict="ON CONFLICT DO NOTHING")
    insert_rows(
        Review,
        conference,
        [*pair, "score", "confidence"],
        ((ids.papers[r.paper], ids.reviewers[r.reviewer], r.score, r.confidence) for r in read.reviews),
        on_conflict=f"{update} score = excluded.score, confidence = excluded.confidence",
    )


def _store_publications(conference: Conference, read: chairside.Conference, ids: _Ids) -> None:
    if not read.publications:
        return
    known = set(Publication.objects.values_list("reviewer", "title"))
    given = {(ids.reviewers[each.reviewer], each.title): each for each in read.publications}
    Publication.objects.bulk_create(
        Publication(
            conference=conference,
            reviewer_id=key[0],
            title=each.title,
            abstract=each.abstract,
            year=each.year,
            authors=each.authors,
        )
        for key, each in given.items()
        if key not in known
    )


def _store_assignment(access: Access, read: chairside.Conference, ids: _Ids) -> None:
    states = {
        (ids.papers[pair.paper], ids.reviewers[pair.reviewer]): State(
            State.ASSIGNED + State.PINNED * pair.pinned + State.STARTED * pair.started
        )
        for pair in read.assignment
    }
    create_draft(access, "Imported assignment", states, action="import")
