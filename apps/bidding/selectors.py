from apps.bidding.models import Bid
from apps.conferences.roster import Roster
from chairside import Pairs


def bids_of(roster: Roster) -> Pairs:
    return roster.pairs(Bid.objects.values_list("paper", "reviewer", "level").iterator(chunk_size=20_000))
