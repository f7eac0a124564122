from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.calibration import random_panels
from chairside import Conference, InputError, Paper, Review, Reviewer
from chairside.calibration import Options, calibrate, rank
from chairside.calibration._simulation import simulate
from tests import gibbs

both_models = pytest.mark.parametrize("model", ["offset", "thresholds"])


def simulated(seed, model="offset", shape=(537, 199)):
    rng = np.random.default_rng(seed)
    return simulate(*random_panels(*shape, rng), rng, model)


def conference_of(rows, papers=0):
    """From rows of paper, reviewer, score and perhaps confidence."""
    reviews = [
        Review(**dict(zip(["paper", "reviewer", "score", "confidence"], row, strict=False))) for row in rows
    ]
    return Conference(
        papers=[Paper(id=f"p{at}") for at in range(max(papers, *(row[0] + 1 for row in rows)))],
        reviewers=[Reviewer(id=f"r{at}") for at in range(max(row[1] for row in rows) + 1)],
        reviews=reviews,
    )


def rescored(conference, change):
    return replace(conference, reviews=[replace(r, score=change(r.score)) for r in conference.reviews])


def six_points(conference, model="offset", **options):
    return calibrate(conference, Options(model=model, scale=(1, 6), **options))


def correlation(first, second):
    return np.corrcoef(np.ravel(first), np.ravel(second))[0, 1]


def rmse(errors):
    return np.sqrt(np.mean(errors**2))


@both_models
def test_the_posterior_is_that_of_a_long_run_of_a_gibbs_sampler(model):
    conference = simulated(0, model, (200, 75)).conference
    result, draws = six_points(conference, model), gibbs.sample(conference, model, 10_000)
    assert result.converged
    assert correlation(result.papers.quality, draws.quality.mean(0)) > 0.995
    assert rmse(result.papers.merit - draws.quality.mean(0)) < 0.04
    assert result.papers.sd == pytest.approx(draws.quality.std(0), rel=0.15)
    assert correlation(result.reviewers.thresholds - gibbs.CUTS, draws.thresholds.mean(0) - gibbs.CUTS) > 0.99
    assert result.reviewers.harshness_sd == pytest.approx(draws.thresholds.mean(2).std(0), rel=0.2)
    assert correlation(result.reviewers.accuracy, draws.accuracy.mean(0)) > 0.95
    assert [level.precision for level in result.expertise] == pytest.approx(draws.expertise.mean(0), rel=0.15)
    in_top = (draws.quality >= np.sort(draws.quality)[:, [-40]]).mean(0)
    assert rank(result, 40).chance == pytest.approx(in_top, abs=0.07)


@both_models
def test_90_percent_intervals_cover_the_truth(model):
    covered = []
    for simulation in (simulated(seed, model) for seed in range(5)):
        papers = six_points(simulation.conference, model).papers
        covered += [(papers.low < simulation.quality) & (simulation.quality < papers.high)]
    assert 0.85 < np.mean(covered) < 0.95


def test_the_shared_offset_is_a_fifth_closer_to_the_truth_than_the_plain_mean():
    errors = []
    for simulation in map(simulated, range(10)):
        papers = six_points(simulation.conference).papers
        errors.append([rmse(papers.quality - simulation.quality), rmse(papers.mean - simulation.quality)])
    calibrated, plain = np.mean(errors, axis=0)
    assert calibrated < 0.8 * plain


def test_intervals_allow_for_a_whole_panel_being_harsh():
    papers = np.repeat(np.arange(120), 3)
    reviewers = papers // 40 * 3 + np.tile(np.arange(3), 120)
    conference = simulate(papers, reviewers, np.random.default_rng(0)).conference
    result, draws = six_points(conference), gibbs.sample(conference, "offset", 10_000)
    assert result.papers.sd.mean() == pytest.approx(draws.quality.std(0).mean(), rel=0.08)
    assert np.bincount(result.papers.group).tolist() == [40, 40, 40]
    assert "3 groups that share no reviewer" in result.notes[0]


@both_models
@pytest.mark.parametrize(("factor", "shift"), [(1, -4), (20, -20), (0.1, 0), (-1, 7)])
def test_units_and_direction_change_nothing(model, factor, shift):
    conference = simulated(1, shape=(60, 20)).conference
    expected = six_points(conference, model)
    options = Options(model=model, lower_is_better=factor < 0)
    result = calibrate(rescored(conference, lambda score: factor * score + shift), options)
    assert result.papers.quality == pytest.approx(factor * expected.papers.quality + shift)
    assert result.papers.sd == pytest.approx(abs(factor) * expected.papers.sd)
    assert result.reviewers.harshness == pytest.approx(abs(factor) * expected.reviewers.harshness)
    assert (result.papers.low < result.papers.high).all()
    assert rank(result).raw_rank.tolist() == rank(expected).raw_rank.tolist()


@both_models
@pytest.mark.parametrize(
    ("regrade", "cuts"),
    [
        (lambda score: float(score > 3), [0.5]),
        (lambda score: [1, 3, 5, 6, 8, 10][int(score) - 1], [2, 4, 5.5, 7, 9]),
        (lambda score: [-3, -2, -1, 1, 2, 3][int(score) - 1], [-2.5, -1.5, 0, 1.5, 2.5]),
    ],
)
def test_any_ordinal_scale(model, regrade, cuts):
    simulation = simulated(2, shape=(200, 70))
    result = calibrate(rescored(simulation.conference, regrade), Options(model=model))
    assert result.cuts == pytest.approx(cuts)
    assert correlation(result.papers.quality, simulation.quality) > correlation(
        result.papers.mean, simulation.quality
    )


@both_models
def test_scores_and_confidences_with_any_decimals(model):
    simulation, rng = simulated(3, shape=(200, 70)), np.random.default_rng(0)
    reviews = [
        replace(r, score=r.score + rng.uniform(-0.5, 0.5), confidence=rng.random() if at % 4 else None)
        for at, r in enumerate(simulation.conference.reviews)
    ]
    result = calibrate(replace(simulation.conference, reviews=reviews), Options(model=model))
    assert result.converged
    assert rmse(result.papers.quality - simulation.quality) < rmse(result.papers.mean - simulation.quality)
    assert [level.reviews for level in result.expertise] == [113, 112, 112, 113, 150]
    assert result.expertise[-1].name == "not given"


@both_models
def test_thin_evidence_gives_wide_intervals_and_is_named(model):
    rows = [(r.paper, r.reviewer, r.score) for r in simulated(4, shape=(60, 20)).conference.reviews]
    rows += [(60, 20, 6), (0, 22, None), *((paper, 21, 2) for paper in range(8))]
    result = six_points(conference_of(rows, papers=62), model)
    papers, reviewers = result.papers, result.reviewers
    assert papers.sd[61] > papers.sd[60] > papers.sd[:60].max()
    assert np.isnan(papers.mean[61]) and papers.merit[61] == pytest.approx(papers.merit[:61].mean(), abs=0.02)
    assert papers.quality[61] < papers.quality[60] < 5.5
    assert reviewers.harshness_sd[20] > reviewers.harshness_sd[:20].max()
    assert reviewers.harshness[21] > 0 and np.flatnonzero(reviewers.constant).tolist() == [21]
    assert (np.diff(reviewers.thresholds) > 0).all()
    starts = [
        "The papers fall into 2",
        "1 review had no",
        "1 paper had no",
        "1 reviewer gave only",
        "1 reviewer gave three",
    ]
    assert all(note.startswith(start) for note, start in zip(result.notes, starts, strict=True))


@both_models
@settings(max_examples=40)
@given(
    st.dictionaries(
        st.tuples(st.integers(0, 7), st.integers(0, 4)),
        st.tuples(st.sampled_from([-3, 0, 1, 1, 2, 2.37, 100]), st.sampled_from([None, 1, 2])),
        min_size=1,
    )
)
def test_any_small_input_converges_inside_the_scale(model, reviews):
    result = calibrate(
        conference_of([(*pair, *answers) for pair, answers in reviews.items()]), Options(model=model)
    )
    papers = result.papers
    assert result.converged and (papers.sd > 0).all() and np.isfinite(result.reviewers.thresholds).all()
    assert (
        np.diff([np.full(len(papers.sd), result.scale[0]), papers.low, papers.quality, papers.high], axis=0)
        > 0
    ).all()
    assert papers.high.max() < result.scale[1]


def test_failure_to_converge_is_reported():
    result = six_points(simulated(0, shape=(60, 20)).conference, max_rounds=3)
    assert (result.converged, result.rounds) == (False, 3)


@both_models
def test_held_out_scores_find_the_model_that_made_them(model):
    result = six_points(simulated(0, model, (400, 30)).conference, "auto")
    assert result.model == model
    assert result.held_out[model] < result.held_out["plain mean"]


def test_bad_input_is_named():
    with pytest.raises(InputError, match="Paper p1 has the score 7 from r0, outside the scale of 1 to 6"):
        six_points(conference_of([(0, 0, 3), (1, 0, 7)]))
    with pytest.raises(InputError, match="No review has a score"):
        calibrate(conference_of([(0, 0, None)]))
    for scale in [(5, 1), (1, 1), (0, float("inf")), (float("nan"), 1)]:
        with pytest.raises(InputError, match="lowest number to a higher"):
            Options(scale=scale)


def test_a_paper_rises_past_one_that_drew_lenient_reviewers():
    rows = [(paper, reviewer, [2, 2, 5, 5][reviewer]) for paper in range(8) for reviewer in range(4)]
    result = six_points(conference_of([*rows, (8, 0, 4), (8, 1, 4), (9, 2, 5), (9, 3, 5)], papers=11))
    ranking = rank(result, 1)
    assert (ranking.raw_rank.tolist(), ranking.rank[8]) == ([3] * 8 + [2, 1, 0], 1)
    assert (np.flatnonzero(ranking.rises).tolist(), np.flatnonzero(ranking.falls).tolist()) == ([8], [9])
    assert np.nansum(ranking.chance) == pytest.approx(1, abs=0.02) and np.isnan(ranking.chance[10])
    assert not rank(result, 5).rises.any() and not rank(result, 5).falls.any()
    assert rank(result, 99).chance[:10].tolist() == [1] * 10
