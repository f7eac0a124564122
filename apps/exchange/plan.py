"""Everything that an import would write, worked out before anything is written."""

import hashlib
from collections.abc import Collection, Iterable
from functools import cached_property
from typing import Any

import numpy as np
from django.db.models import QuerySet

import chairside
from apps.assignment.models import State
from apps.bidding.models import Bid, ClearedBid, Origin
from apps.calibration.models import Review
from apps.conferences.bulk import read_integers
from apps.conferences.models import Conflict, Person
from apps.conferences.pdfs import pdf_path
from apps.conferences.roster import Roster
from apps.exchange.entries import Entry, Stored
from apps.exchange.models import Import
from apps.profiles.models import Citation, Publication, Signal
from apps.profiles.signal_files import read_signal
from chairside import Pairs, Scores
from chairside._arrays import Floats, Ints, row_blocks
from chairside._conference import NO_BID

_CLEARED = 99
"""Stands for a bid that its reviewer took away, and is no level."""


class Plan:
    """Pairs hold positions in `read`. In `paper_ids` and `person_ids`, a new one is 0 until it is stored."""

    def __init__(
        self, stored: Stored, read: chairside.Conference, listed_papers: Collection[int] = ()
    ) -> None:
        self.stored, self.read, self._listed = stored, read, listed_papers
        self.papers = [
            stored.paper_entry(paper, listed=at in listed_papers) for at, paper in enumerate(read.papers)
        ]
        self.people = [stored.person_entry(reviewer) for reviewer in read.reviewers]
        self.paper_ids, self.person_ids = _ids(self.papers), _ids(self.people)

    @cached_property
    def faults(self) -> list[str]:
        clashes = [
            (email, entry.key, self.stored.owners[email])
            for entry in self.people
            for email in entry.emails or ()
            if self.stored.owners.get(email, entry.pk) != entry.pk
        ]
        return [
            f"{email} is given for {key}, but belongs to {Person.objects.get(pk=owner)}. "
            "If they are one person, merge them first."
            for email, key, owner in clashes[:20]
        ]

    @cached_property
    def unlisted_papers(self) -> list[str]:
        """Those in play that the files' list of papers lacks."""
        return [
            entry.key
            for at, entry in enumerate(self.papers)
            if self._listed
            and at not in self._listed
            and entry.pk
            and entry.pk not in self.stored.hidden
            and not entry.before["withdrawn"]
        ]

    def _stored_values(self, pairs: Pairs, stored_ids: Pairs, default: Any) -> Any:
        return stored_ids.lookup(self.paper_ids[pairs.papers], self.person_ids[pairs.reviewers], default)

    def _absent(self, pairs: Pairs, rows: QuerySet[Any], person: str) -> Pairs:
        if not len(pairs):
            return pairs
        return pairs.where(self._stored_values(pairs, Pairs(*read_integers(rows, "paper", person)), 0) == 0)

    @cached_property
    def _imported(self) -> tuple[Pairs, Ints]:
        """The primary keys of earlier imports' bids, by the pair's ids, and their levels in that order."""
        rows = Bid.objects.filter(origin=Origin.IMPORTED) if len(self.read.bids) else Bid.objects.none()
        papers, reviewers, keys, levels = read_integers(rows, "paper", "reviewer", "pk", "level")
        order = Pairs(papers, reviewers, np.arange(len(keys))).values
        return Pairs(papers[order], reviewers[order], keys[order]), levels[order]

    @cached_property
    def _own_levels(self) -> Ints:
        """For each bid in the files, what someone entered here."""
        if not len(self.read.bids):
            return np.zeros(0, dtype=np.int64)
        papers, reviewers = read_integers(ClearedBid.objects.all(), "paper", "reviewer")
        cleared = Pairs(papers, reviewers, np.full(len(papers), _CLEARED))
        own = Pairs(*read_integers(Bid.objects.exclude(origin=Origin.IMPORTED), "paper", "reviewer", "level"))
        return self._stored_values(self.read.bids, Pairs.union(cleared, own), NO_BID)

    @cached_property
    def bids(self) -> Pairs:
        """New or changed."""
        bids, (earlier, levels) = self.read.bids, self._imported
        levels = self._stored_values(bids, Pairs(earlier.papers, earlier.reviewers, levels), NO_BID)
        return bids.where((levels != bids.values) & (self._own_levels == NO_BID))

    @cached_property
    def changed_bids(self) -> Pairs:
        """Each with the primary key of the bid that it replaces."""
        keys = self._stored_values(self.bids, self._imported[0], 0)
        return Pairs(self.bids.papers, self.bids.reviewers, keys).where(keys != 0)

    @cached_property
    def overruled_bids(self) -> Pairs:
        """Those that differ from a bid entered here, which stands."""
        return self.read.bids.where(
            (self._own_levels != NO_BID) & (self._own_levels != self.read.bids.values)
        )

    @cached_property
    def dropped_bid_ids(self) -> Ints:
        """Imported earlier, and missing from the files although these have bids of the same reviewer."""
        bids, earlier = self.read.bids, self._imported[0]
        given = Pairs(self.paper_ids[bids.papers], self.person_ids[bids.reviewers])
        concerned = np.isin(earlier.reviewers, given.reviewers) & ~np.isin(
            earlier.papers, list(self.stored.hidden)
        )
        return earlier.where(concerned).without(given).values

    @cached_property
    def conflicts(self) -> Pairs:
        """New ones. A dismissed conflict has its row, and so is not new."""
        return self._absent(self.read.conflicts, Conflict.objects.filter(kind=Conflict.IMPORTED), "person")

    def authorships(self) -> Pairs:
        """Every author who will be known here, by the ids that the papers and people have by now."""
        owners = self.owners()
        emails = {pk: [each.email for each in paper.authors] for pk, paper in self.stored.papers.values()}
        for pk, entry in zip(self.paper_ids.tolist(), self.papers, strict=True):
            if "authors" in entry.changes:
                emails[pk] = [each["email"] for each in entry.changes["authors"]]
        return Pairs.of((pk, owners[email]) for pk in emails for email in emails[pk] if email in owners)

    def owners(self) -> dict[str, int]:
        """Whose each address will be, by the ids that the people have by now."""
        people = zip(self.person_ids.tolist(), self.people, strict=True)
        return self.stored.owners | {email: pk for pk, entry in people for email in entry.emails or ()}

    @cached_property
    def citations(self) -> Pairs:
        return self._absent(self.read.citations, Citation.objects.all(), "reviewer")

    @cached_property
    def reviews(self) -> list[chairside.Review]:
        """New or changed."""
        rows = Review.objects.values_list("paper", "reviewer", "score", "confidence", "answers")
        stored = {row[:2]: (row[2], row[3], row[4] or {}) for row in (rows if self.read.reviews else ())}
        return [
            each
            for each in self.read.reviews
            if stored.get((self.papers[each.paper].pk, self.people[each.reviewer].pk))
            != (each.score, each.confidence, each.answers)
        ]

    @cached_property
    def publications(self) -> list[chairside.Publication]:
        """New ones."""
        given = {(each.reviewer, each.title.casefold()): each for each in self.read.publications}
        rows = Publication.objects.values_list("reviewer", "title") if given else ()
        stored = {(reviewer, title.casefold()) for reviewer, title in rows}
        return [each for (at, title), each in given.items() if (self.people[at].pk, title) not in stored]

    @cached_property
    def pdfs(self) -> list[int]:
        """The papers whose PDF is new or differs."""
        conference = self.stored.access.conference
        return [
            at
            for at, paper in enumerate(self.read.papers)
            if paper.id in self.read.pdfs
            and not (
                (path := pdf_path(conference, paper.id)).exists() and path.read_bytes() == self.read.pdf(at)
            )
        ]

    @cached_property
    def scores(self) -> Scores | None:
        """The imported scores as they would be, if that is a change."""
        given, signal = self.read.scores, Signal.objects.filter(source=Signal.IMPORTED).order_by("pk").last()
        if not given or not signal:
            return given
        roster = Roster(self.read, self.paper_ids, self.person_ids)
        earlier = read_signal(self.stored.access.conference, signal, roster)
        merged = _Completed(given, earlier)
        unchanged = all(
            np.array_equal(merged.block(rows).astype(np.float32), earlier.block(rows), equal_nan=True)
            for rows in row_blocks(given.shape)
        )
        return None if unchanged else merged

    @cached_property
    def _assigned(self) -> dict[tuple[int, int], State]:
        return {
            (pair.paper, pair.reviewer): State(
                State.ASSIGNED + State.PINNED * pair.pinned + State.STARTED * pair.started
            )
            for pair in self.read.assignment
            if not self.read.papers[pair.paper].withdrawn
        }

    @cached_property
    def assignment_digest(self) -> str:
        pairs = sorted(
            (self.papers[p].key, self.people[r].key, int(state)) for (p, r), state in self._assigned.items()
        )
        return hashlib.sha256(repr(pairs).encode()).hexdigest() if pairs else ""

    @cached_property
    def assignment(self) -> dict[tuple[int, int], State]:
        """The pairs of a new draft. There is none if an earlier import made a draft of the same pairs."""
        earlier = Import.objects.filter(assignment_digest=self.assignment_digest, draft__isnull=False)
        return {} if earlier.exists() else self._assigned


class _Completed(Scores):
    """New scores, with the earlier ones for each paper and reviewer that they leave out altogether."""

    def __init__(self, new: Scores, earlier: Scores) -> None:
        vars(self).update(vars(new))
        self._earlier, self._unscored = earlier, ~new.scored_reviewers

    def block(self, papers: slice) -> Floats:
        block = super().block(papers)
        left_out = np.isnan(block).all(axis=1, keepdims=True) | self._unscored
        return np.where(left_out, self._earlier.block(papers), block) if left_out.any() else block


def _ids(entries: Iterable[Entry]) -> Ints:
    return np.array([entry.pk for entry in entries], dtype=np.int64)
