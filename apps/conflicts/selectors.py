from collections import Counter
from datetime import date
from hashlib import sha256
from typing import NamedTuple

from django.db.models import Count, Q, QuerySet, Sum

from apps.conferences.access import Access
from apps.conferences.cache import RecentValues
from apps.conferences.listing import holding
from apps.conferences.models import Address, Conference, Conflict, Paper, Person
from apps.conflicts.kinds import DETECTED, LABELS
from apps.conflicts.models import Detection
from apps.profiles.models import Publication


class View(NamedTuple):
    label: str
    rows: Q


_IN_FORCE = Q(dismissed_at=None)
DISMISSED = "dismissed"
VIEWS = {
    "detected": View("All detected", _IN_FORCE & Q(kind__in=DETECTED)),
    "possible": View("Only possible", _IN_FORCE & Q(possible=True)),
    **{kind: View(label, _IN_FORCE & Q(kind=kind)) for kind, label in LABELS.items()},
    DISMISSED: View("Dismissed", ~_IN_FORCE),
    "all": View("All in force", _IN_FORCE),
}

_counts: RecentValues[Counter[str]] = RecentValues(8)


def conflicts_of(access: Access) -> QuerySet[Conflict]:
    """Dismissed ones too. A user's own conflicts hide their papers, so those in force are never here."""
    return Conflict.objects.filter(paper__in=access.papers())


def matching_conflicts(access: Access, view: str, words: list[str]) -> QuerySet[Conflict]:
    rows = conflicts_of(access).filter(VIEWS[view].rows)
    for word in words:
        if word.isdecimal():  # a paper's id, not a part of some year or address
            rows = rows.filter(paper__in=Paper.objects.filter(key=word))
        else:
            papers = Paper.objects.filter(Q(key__iexact=word) | holding(word, ["title"]))
            people = Person.objects.filter(holding(word, ["key", "name"]))
            rows = rows.filter(Q(paper__in=papers) | Q(person__in=people) | holding(word, ["reason"]))
    return rows


def conflict_counts(access: Access) -> Counter[str]:
    """How many rows each of `VIEWS` has."""

    def count() -> Counter[str]:
        totals = {f"of_{name}": Count("pk", filter=view.rows) for name, view in VIEWS.items()}
        counted = conflicts_of(access).aggregate(**totals)
        return Counter({name: counted[f"of_{name}"] for name in VIEWS})

    return _counts.get((access.conference.roster_revision, access.hidden_paper_ids), count)


def detection_of(conference: Conference) -> Detection:
    return Detection.objects.first() or Detection(conference=conference)


def inputs_fingerprint(detection: Detection) -> str:
    """Cheap enough for every page. It misses edits to existing rows, but an import runs detection anyway."""
    tables = (
        Paper.objects.all(),
        Person.objects.all(),
        Address.objects.all(),
        Publication.objects.filter(excluded=False),
    )
    sizes = [rows.aggregate(Count("pk"), Sum("pk")) for rows in tables]
    return sha256(repr((sizes, detection.rules(), date.today().year)).encode()).hexdigest()


def is_out_of_date(detection: Detection) -> bool:
    return detection.ran_at is not None and detection.fingerprint != inputs_fingerprint(detection)
