from dataclasses import replace

import networkx as nx
import numpy as np
import pytest

from chairside import Author, Pairs, Scores
from chairside.bidding import SuspicionKind, initial_bids, suspicious_bids


def with_authors(conference):
    """Reviewer n wrote paper n."""
    count = len(conference.reviewers)
    return replace(
        conference,
        conflicts=Pairs(),
        reviewers=[replace(r, emails=(r.id,)) for r in conference.reviewers],
        papers=[replace(p, authors=(Author(email=f"r{p.id}"),)) for p in conference.papers[:count]]
        + conference.papers[count:],
    )


def test_rings_are_those_that_networkx_finds(random_conference):
    rng = np.random.default_rng(0)
    bids = Pairs(rng.integers(40, size=500), rng.integers(30, size=500), rng.integers(4, size=500))
    conference = replace(with_authors(random_conference(papers=40, reviewers=30)), bids=bids)
    graph = nx.DiGraph((r, p) for (p, r), v in zip(bids, bids.values, strict=True) if v >= 2 and p != r)
    expected = [
        sorted(ring)
        for ring in nx.simple_cycles(graph, length_bound=3)
        if len(ring) == 2 or graph.subgraph(ring).number_of_edges() < 6
    ]
    found = [s for s in suspicious_bids(conference, most=9999, least_strength=0) if len(s.bids) > 1]
    assert {len(ring) for ring in expected} == {2, 3}
    assert sorted(sorted(bid.reviewer for bid in s.bids) for s in found) == sorted(expected)
    assert all(bid.author == bid.paper for s in found for bid in s.bids)


def test_a_planted_pair_comes_before_honest_bids_and_is_also_far(random_conference):
    conference = with_authors(random_conference(areas=0))
    honest = initial_bids(conference)
    scores = conference.scores.block(slice(0, 60))
    a, b = np.unravel_index(np.argmin(scores + scores.T + np.eye(60)), scores.shape)
    found = suspicious_bids(replace(conference, bids=Pairs.union(Pairs([a, b], [b, a], [3, 3]), honest)))
    assert found[0].kind == SuspicionKind.MUTUAL
    assert {bid.reviewer for bid in found[0].bids} == {a, b}
    assert {s.bids[0].reviewer for s in found if s.kind == SuspicionKind.FAR} == {a, b}
    assert found[0].bids[0].rank > 250


def test_nothing_is_far_for_someone_of_unknown_expertise(random_conference):
    conference = random_conference(areas=0, scale=None)
    assert suspicious_bids(replace(conference, bids=Pairs([0], [0], [3]), conflicts=Pairs())) == []


def test_a_ring_of_experts_is_listed_only_if_they_refuse_what_fits_as_well(random_conference):
    conference = with_authors(random_conference(papers=30, reviewers=2, areas=0))
    scores = Scores(np.repeat(np.arange(30)[:, None] < 6, 2, axis=1).astype(float))

    def found(level):
        bids = Pairs([1, 0, *[2, 3, 4, 5] * 2], [0, 1, *[0] * 4, *[1] * 4], [3, 3, *[level] * 8])
        return suspicious_bids(replace(conference, scores=scores, bids=bids))

    assert found(3) == []
    assert [bid.refusals for s in found(0) if s.kind == SuspicionKind.MUTUAL for bid in s.bids] == [4, 4]


def test_those_who_refuse_more_than_they_want_are_listed_once_with_their_oddest_bid(random_conference):
    wanted_and_refused = [(2, 12), (3, 3), (0, 20), (1, 2)]
    cells = [
        (paper, reviewer, 3 if paper < wanted else 0)
        for reviewer, (wanted, refused) in enumerate(wanted_and_refused)
        for paper in range(wanted + refused)
    ]
    conference = replace(
        random_conference(papers=30, reviewers=4, areas=0),
        conflicts=Pairs(),
        bids=Pairs(*np.array(cells).T),
        scores=Scores(np.repeat(np.linspace(1, 0, 30)[:, None], 4, axis=1)),
    )
    found = suspicious_bids(conference)
    assert {s.kind for s in found} == {SuspicionKind.NARROW}
    assert [(b.reviewer, b.paper, b.refusal_count) for s in found for b in s.bids] == [(0, 1, 12), (3, 0, 2)]
    assert [s.strength for s in found] == pytest.approx(np.log([7, 3]))
