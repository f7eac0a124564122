"""Runs the detector over a stored conference and brings its conflicts up to date."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date
from itertools import islice
from typing import TypeVar

from django.db import connection, transaction
from django.db.models import Q
from django.utils import timezone
from filelock import FileLock

import chairside
from apps.conferences.bulk import insert_rows
from apps.conferences.models import Conference, Conflict, Person
from apps.conferences.roster import load_roster
from apps.conferences.services import touch
from apps.conflicts.kinds import DETECTED, STORED_AS
from apps.conflicts.models import Detection
from apps.conflicts.selectors import detection_of, inputs_fingerprint
from apps.profiles.models import Publication
from chairside._collector import collector_paused
from chairside._progress import Progress, portion, silent
from chairside.conflicts import Findings, detect_conflicts

_ROWS_PER_TRANSACTION = 100_000
_COLUMNS = ["paper_id", "person_id", "kind", "reason", "possible"]
_REFRESH = (
    "ON CONFLICT (paper_id, person_id, kind) DO UPDATE SET reason = excluded.reason, "
    f"possible = excluded.possible WHERE {Conflict._meta.db_table}.dismissed_at IS NULL"
)

_Item = TypeVar("_Item")
_Row = tuple[int, int, str, str, bool]


@collector_paused()
def run_detection(conference: Conference, on_progress: Progress = silent) -> None:
    """Add what is found and remove what no longer holds. Dismissed findings stay as they are."""
    conference.folder.mkdir(parents=True, exist_ok=True)
    # Otherwise a run on older data could remove what a newer one has just found.
    with FileLock(conference.folder / "detection.lock"):
        on_progress(0, "Reading papers and people")
        detection = detection_of(conference)
        fingerprint = inputs_fingerprint(detection)
        everyone, paper_ids, person_ids = _everyone(detection)
        findings = detect_conflicts(everyone, detection.rules(), on_progress=portion(on_progress, 0.1, 0.5))
        _store(conference, findings, paper_ids, person_ids, portion(on_progress, 0.5, 1))
        Detection.objects.update_or_create(
            conference=conference, defaults={"ran_at": timezone.now(), "fingerprint": fingerprint}
        )


def _everyone(detection: Detection) -> tuple[chairside.Conference, list[int], list[int]]:
    """Chairs count as reviewers here, and withdrawn papers stay, since they may come back."""
    roster = load_roster(with_withdrawn=True, with_conflicts=False)
    chairs = list(Person.objects.filter(role="").prefetch_related("addresses"))
    people = [*roster.conference.reviewers, *map(_as_reviewer, chairs)]
    person_ids = roster.reviewer_ids.tolist() + [chair.pk for chair in chairs]
    position = {person_id: at for at, person_id in enumerate(person_ids)}
    recent = Q(year=None) | Q(year__gte=date.today().year - detection.years)
    rows = Publication.objects.filter(recent, excluded=False).order_by("pk")
    publications = [
        chairside.Publication(reviewer=position[reviewer], title=title, year=year, authors=tuple(authors))
        for reviewer, title, year, authors in rows.values_list("reviewer", "title", "year", "authors")
        if reviewer in position
    ]
    everyone = replace(roster.conference, reviewers=people, publications=publications)
    return everyone, roster.paper_ids.tolist(), person_ids


def _as_reviewer(chair: Person) -> chairside.Reviewer:
    return chairside.Reviewer(
        id=chair.key,
        name=chair.name,
        emails=tuple(address.email for address in chair.addresses.all()),
        affiliation=chair.affiliation,
        conflict_domains=tuple(chair.conflict_domains),
        collaborators=tuple(chair.collaborators),
    )


def _store(
    conference: Conference,
    findings: Findings,
    paper_ids: list[int],
    person_ids: list[int],
    on_progress: Progress,
) -> None:
    authors = set(Conflict.objects.filter(kind=Conflict.AUTHOR).values_list("paper", "person"))
    stored = Conflict.objects.filter(kind__in=DETECTED, dismissed_at=None)
    # The evidence is compared by its hash, to keep two million rows in little memory.
    unconfirmed = {
        (paper, person, kind): (pk, hash((reason, possible)))
        for pk, paper, person, kind, reason, possible in stored.values_list("pk", *_COLUMNS).iterator(20_000)
    }
    done = 0
    if connection.vendor == "sqlite":
        # Every batch writes all over the index by person, which the default 2 MB cannot hold.
        connection.cursor().execute("PRAGMA cache_size = -131072")

    def changed_rows() -> Iterator[_Row]:
        nonlocal done
        for done, (paper, reviewer, grounds) in enumerate(findings):  # noqa: B007
            pair = paper_ids[paper], person_ids[reviewer]
            for ground in grounds if pair not in authors else ():
                key = *pair, STORED_AS[ground.kind]
                before = unconfirmed.pop(key, None)
                if before is None or before[1] != hash((ground.evidence, ground.possible)):
                    yield *key, ground.evidence, ground.possible

    for rows in _batches(changed_rows(), _ROWS_PER_TRANSACTION):
        on_progress(done / len(findings), "Storing the findings")
        with transaction.atomic():
            insert_rows(Conflict, conference, _COLUMNS, rows, on_conflict=_REFRESH)
            touch(conference)
    # A chair could lift their own conflict by editing the rules or the data, so only another chair lifts it.
    members = set(conference.memberships.values_list("person", flat=True))
    lapsed = (pk for (_, person, _), (pk, _) in unconfirmed.items() if person not in members)
    for ids in _batches(lapsed, 10_000):
        on_progress(1, "Removing findings that no longer hold")
        with transaction.atomic():
            stored.filter(pk__in=ids).delete()
            touch(conference)


def _batches(items: Iterable[_Item], size: int) -> Iterator[list[_Item]]:
    remaining = iter(items)
    while batch := list(islice(remaining, size)):
        yield batch
