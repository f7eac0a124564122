"""Everything that an assignment depends on, as one user may see it, cached until the conference changes."""

from dataclasses import dataclass, replace

from apps.bidding.selectors import bids_of
from apps.conferences.access import Access
from apps.conferences.cache import RecentValues
from apps.conferences.roster import Roster, visible_roster
from apps.profiles.selectors import citations_of, scores_of
from chairside import Conference
from chairside.matching._signals import Signals


@dataclass(frozen=True)
class Snapshot:
    roster: Roster
    signals: Signals

    @property
    def conference(self) -> Conference:
        return self.signals.conference


_snapshots: RecentValues[Snapshot] = RecentValues(4)


def snapshot_of(access: Access) -> Snapshot:
    def load() -> Snapshot:
        roster = visible_roster(access)
        conference = replace(
            roster.conference,
            bids=bids_of(roster),
            citations=citations_of(roster),
            scores=scores_of(access.conference, roster),
        )
        return Snapshot(roster, Signals(conference))

    return _snapshots.get((access.conference.revision, access.hidden_paper_ids), load)
