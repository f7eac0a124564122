"""Small problems and conferences for the solver's tests."""

import numpy as np

from chairside import Conference, Pairs, Paper, Reviewer, Scores
from chairside.matching import Problem


def chosen(mask):
    return Pairs(*np.nonzero(mask))


def random_problem(seed, papers, reviewers, levels, most_reviews, forbidden_share):
    rng = np.random.default_rng(seed)
    shape = papers, reviewers
    demands = rng.integers(0, most_reviews + 1, papers)
    mean_load = demands.sum() // reviewers
    min_loads = rng.integers(0, mean_load + 2, reviewers)
    lot = rng.random(shape)
    return Problem(
        costs=rng.integers(-levels, levels + 1, shape).astype(float),
        demands=demands,
        min_loads=min_loads,
        max_loads=min_loads + rng.integers(0, mean_load + 4, reviewers),
        forbidden=chosen(lot < forbidden_share),
        pinned=chosen((lot > 1 - 0.1 / reviewers) & (demands[:, None] > 1)),
        unwilling=chosen(rng.random(shape) < 0.3),
        seed=seed,
    )


def even_problem(costs, reviews=3, **changes):
    papers, reviewers = costs.shape
    load = papers * reviews // reviewers
    parts = {
        "demands": np.full(papers, reviews),
        "min_loads": np.full(reviewers, load),
        "max_loads": np.full(reviewers, load + 1),
    }
    return Problem(costs=costs, **parts | changes)


def conference(papers, reviewers, **links):
    """`papers` and `reviewers` are a count, or a list with each one's fields."""
    papers, reviewers = ([{}] * side if isinstance(side, int) else side for side in (papers, reviewers))
    return Conference(
        papers=[Paper(id=f"p{at}", **fields) for at, fields in enumerate(papers)],
        reviewers=[Reviewer(id=f"r{at}", **fields) for at, fields in enumerate(reviewers)],
        **links,
    )


def pairs_of(result):
    return {(pair.paper, pair.reviewer) for pair in result.pairs}


def loads(result, count):
    return np.bincount([pair.reviewer for pair in result.pairs], minlength=count).tolist()


def favouring_the_first(papers, reviewers):
    return Scores(np.tile(-np.arange(reviewers, dtype=float), (papers, 1)))
