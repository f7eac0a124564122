"""Conferences with planted weights, generated once for all the tests that learn from them."""

from functools import cache

from benchmarks.planted import planted_conference
from chairside.matching import Weights

PLANTED = Weights(affinity=0.45, topic=0.08, bid=0.28, citation=0.19)


@cache
def past_conference(seed, papers=537, reviewers=199, weights=PLANTED, **options):
    return planted_conference(weights, papers, reviewers, seed=seed, **options)


def ranking(shares):
    return sorted(shares, key=shares.get, reverse=True)
