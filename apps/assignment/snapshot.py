"""Everything that an assignment depends on, as one user may see it, cached until the conference changes."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from apps.bidding.selectors import own_bids_of
from apps.bidding.suggestions import counted_suggestions
from apps.conferences.access import Access
from apps.conferences.cache import RecentValues
from apps.conferences.roster import Roster, visible_roster
from apps.profiles.selectors import citations_of, scores_of
from chairside import Conference, Pairs, Role
from chairside._arrays import Ints
from chairside.matching._signals import Signals, TopicMatch


@dataclass(frozen=True, eq=False)
class Snapshot:
    """`suggested` are those of the bids that are only unconfirmed suggestions."""

    roster: Roster
    signals: Signals
    suggested: Pairs = field(default_factory=Pairs)

    @property
    def conference(self) -> Conference:
        return self.signals.conference

    @cached_property
    def roles(self) -> Ints:
        """Each reviewer's position in `Role`."""
        positions = {role: at for at, role in enumerate(Role)}
        return np.array([positions[person.role] for person in self.conference.reviewers], dtype=int)


_snapshots: RecentValues[Snapshot] = RecentValues(4)
_topic_matches: RecentValues[TopicMatch] = RecentValues(4)


def snapshot_of(access: Access) -> Snapshot:
    def load() -> Snapshot:
        roster = visible_roster(access)
        own = own_bids_of(access)
        suggested = counted_suggestions(access.conference, roster, own)
        conference = replace(
            roster.conference,
            bids=Pairs.union(own, suggested),
            citations=citations_of(roster),
            scores=scores_of(access.conference, roster),
        )
        signals = Signals(conference)
        # Each bid makes a new snapshot, but leaves the subject areas as they were.
        signals.topics = _topic_matches.get(roster, lambda: TopicMatch(conference))
        return Snapshot(roster, signals, suggested)

    return _snapshots.get((access.conference.revision, access.hidden_paper_ids), load)
