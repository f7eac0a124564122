import numpy as np
import pytest

from chairside import Conference, Pairs, Paper, Reviewer, Scores


@pytest.fixture
def random_conference():
    def build(papers=300, reviewers=60, scale=lambda cosines: cosines, areas=20):
        rng = np.random.default_rng(1)

        def topics():
            return (
                tuple(f"a{n}" for n in rng.choice(areas, rng.integers(1, 5), replace=False)) if areas else ()
            )

        return Conference(
            papers=[Paper(id=str(n), topics=topics()) for n in range(papers)],
            reviewers=[Reviewer(id=f"r{n}", topics=topics()) for n in range(reviewers)],
            scores=scale and Scores(scale(rng.gamma(1.2, 0.025, (papers, reviewers))).astype(np.float32)),
            conflicts=Pairs(rng.integers(papers, size=papers), rng.integers(reviewers, size=papers)),
        )

    return build
