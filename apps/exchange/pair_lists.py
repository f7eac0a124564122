"""Bids and conflicts, for the systems that have an upload for them."""

from collections.abc import Callable
from dataclasses import dataclass

from apps.bidding.selectors import bids_of
from apps.bidding.suggestions import suggestions_of
from apps.conferences.access import Access
from apps.conferences.bulk import read_integers
from apps.conferences.models import Conflict
from apps.conferences.roster import Roster, visible_roster
from apps.exchange.exporting import Download
from chairside import Conference, Pairs
from chairside.formats import write_bids, write_conflicts
from chairside.formats._export import system_of


@dataclass(frozen=True)
class PairList:
    title: str
    about: str
    pairs: Callable[[Access, Roster], Pairs]
    write: Callable[[Conference, Pairs, str], bytes]


def _bids(access: Access, roster: Roster) -> Pairs:
    return bids_of(roster).without(roster.conference.conflicts)


def _with_initial_bids(access: Access, roster: Roster) -> Pairs:
    own = _bids(access, roster)
    return Pairs.union(own, suggestions_of(access.conference, roster, own))


def _new_conflicts(access: Access, roster: Roster) -> Pairs:
    imported = read_integers(access.conflicts().filter(kind=Conflict.IMPORTED), "paper", "person")
    return roster.conference.conflicts.without(roster.pairs_of(*imported))


PAIR_LISTS = {
    "initial-bids": PairList(
        "Initialised bids",
        "The suggested bids, with people's own in their place wherever they have one.",
        _with_initial_bids,
        write_bids,
    ),
    "bids": PairList(
        "People's own bids", "Imported or entered here, with no suggestions.", _bids, write_bids
    ),
    "conflicts": PairList(
        "Conflicts found here",
        "Detected or declared here, not dismissed, and not among those that you imported.",
        _new_conflicts,
        write_conflicts,
    ),
}


def pair_list(access: Access, name: str, file_format: str) -> Download:
    chosen, roster = PAIR_LISTS[name], visible_roster(access)
    content = chosen.write(roster.conference, chosen.pairs(access, roster), file_format)
    return Download(f"{name}-{file_format}{system_of(file_format).suffix}", content)
