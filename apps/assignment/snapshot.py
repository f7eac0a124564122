"""Everything that an assignment depends on, as one user may see it, cached until the conference changes."""

from dataclasses import dataclass, field, replace

from apps.bidding.selectors import bids_of
from apps.bidding.suggestions import counted_suggestions
from apps.conferences.access import Access
from apps.conferences.cache import RecentValues
from apps.conferences.roster import Roster, visible_roster
from apps.profiles.selectors import citations_of, scores_of
from chairside import Conference, Pairs
from chairside.matching._signals import Signals


@dataclass(frozen=True)
class Snapshot:
    """`suggested` are those of the bids that are only unconfirmed suggestions."""

    roster: Roster
    signals: Signals
    suggested: Pairs = field(default_factory=Pairs)

    @property
    def conference(self) -> Conference:
        return self.signals.conference


_snapshots: RecentValues[Snapshot] = RecentValues(4)


def snapshot_of(access: Access) -> Snapshot:
    def load() -> Snapshot:
        roster = visible_roster(access)
        own = bids_of(roster)
        suggested = counted_suggestions(access.conference, roster, own)
        conference = replace(
            roster.conference,
            bids=Pairs.union(own, suggested),
            citations=citations_of(roster),
            scores=scores_of(access.conference, roster),
        )
        return Snapshot(roster, Signals(conference), suggested)

    return _snapshots.get((access.conference.revision, access.hidden_paper_ids), load)
