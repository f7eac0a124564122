"""Who counts as an expert on a paper."""

import numpy as np

from apps.assignment.board import Board
from chairside import Bid
from chairside._arrays import Bools, Ints


def is_expert(board: Board, papers: Ints, reviewers: Ints) -> Bools:
    """Cited, or both on topic and not in the draft's lowest quarter of affinity, as far as those are known.

    With neither subject areas nor affinities, a willing or eager bid is the only sign there is.
    """
    signals, floor = board.signals, board.lower_quartile_score
    cited = board.conference.citations.contains(papers, reviewers)
    if floor is None and not signals.topics.is_present:
        return cited | (signals.bid_levels(papers, reviewers) >= Bid.WILLING)
    fitting = (
        signals.topics.at(papers, reviewers) if signals.topics.is_present else np.ones(len(papers), bool)
    )
    if floor is not None:
        fitting = fitting & ~(signals.scores_at(papers, reviewers) < floor)
    return cited | fitting
