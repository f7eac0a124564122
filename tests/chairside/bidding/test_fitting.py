from dataclasses import replace

import numpy as np
import pytest

from chairside import InputError, Pairs, Scores
from chairside.bidding import Formula, accuracy, fit_formula, initial_bids


def test_accuracy_by_hand(random_conference):
    final = Pairs([0, 1, 2, 3, 0], [0, 0, 0, 0, 1], [3, 0, 1, 2, 2])
    conference = replace(random_conference(papers=11, reviewers=3), bids=final, conflicts=Pairs([9], [0]))
    result = accuracy(conference, Pairs([0, 1, 9], [0, 0, 0], [2, 3, 3]))
    np.testing.assert_allclose(result.precision, [1 / 2, np.nan, np.nan])
    np.testing.assert_allclose(result.recall, [1 / 3, 0, np.nan])
    np.testing.assert_allclose(result.f_measure, [0.4, 0, np.nan])
    np.testing.assert_allclose(result.mse, [(1 + 9 + 1 + 4) / 10, 4 / 11, 0])
    assert result.medians()["f_measure"] == pytest.approx(0.2)
    assert result.medians(np.array([2]))["recall"] is None


@pytest.mark.parametrize(("alpha", "thresholds"), [(40, (2.5, 3.5, 5)), (6, (0.5, 1.2, 2.1))])
def test_a_planted_formula_is_found(random_conference, alpha, thresholds):
    conference = random_conference()
    bids = initial_bids(conference, Formula(alpha=alpha, thresholds=thresholds))
    fitted = fit_formula(replace(conference, bids=bids))
    assert fitted.formula.alpha == pytest.approx(alpha, rel=0.2)
    assert fitted.formula.thresholds == pytest.approx(thresholds, rel=0.2)
    assert fitted.held_out["f_measure"] > 0.93 > fitted.sigkdd["f_measure"]


def test_a_reviewer_is_judged_by_a_formula_that_has_not_seen_them(random_conference):
    conference = replace(random_conference(reviewers=5, papers=100, areas=0), conflicts=Pairs())
    scores = np.tile(np.linspace(0, 1, 100)[:, None], 5) + 10 * np.arange(5)
    bids = Pairs([0, 0, 0, 0, *range(50, 100)], [0, 1, 2, 3, *[4] * 50], [3] * 54)
    conference = replace(conference, scores=Scores(scores), bids=bids)
    fitted = fit_formula(conference)
    # Having seen reviewer 4, a formula gets them right. Fitted to the others, it offers them everything.
    assert (
        accuracy(conference, initial_bids(replace(conference, bids=Pairs()), fitted.formula)).precision[4]
        == 1
    )
    assert fitted.held_out["precision"] == 0.5


def test_too_few_bidders(random_conference):
    with pytest.raises(InputError, match="at least 5 reviewers, and has 0"):
        fit_formula(random_conference())
