import pickle
from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import spearmanr
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV

from chairside import AssignedPair, InputError, Pairs, Role
from chairside.learning import NormalRegression, NothingToLearn, OrdinalRegression, StructuredSVM
from chairside.learning._past import PastConference
from chairside.learning._regression import augmentation_wins
from chairside.matching import Options, Weights, assign
from chairside.matching._costs import costs_of
from chairside.matching._signals import Signals
from tests.past_conferences import PLANTED, past_conference, ranking

REGRESSIONS = [NormalRegression, OrdinalRegression]
LEARNERS = [*REGRESSIONS, StructuredSVM]


def small(seed=0):
    return past_conference(seed, 90, 40)


def with_confidences(conference, change):
    reviews = [replace(review, confidence=change(review.confidence)) for review in conference.reviews]
    return replace(conference, reviews=reviews)


@pytest.mark.parametrize("kind", LEARNERS)
def test_scikit_learns_conventions(kind):
    learner, conference = kind().set_params(random_state=3), small()
    before = learner.get_params()
    with pytest.raises(NotFittedError):
        learner.predict([conference])
    assert learner.fit([conference]) is learner
    assert learner.get_params() == before
    assert learner.feature_names_in_.tolist() == ["affinity", "topic", "bid", "citation"]
    assert learner.coef_.min() >= 0
    assert list(learner.weights_.shares().values()) == pytest.approx(learner.coef_ / learner.coef_.sum())
    assert not hasattr(clone(learner), "coef_")
    assert clone(learner).fit([conference]).coef_.tolist() == learner.coef_.tolist()
    [predicted] = pickle.loads(pickle.dumps(learner)).predict([conference])
    assert predicted.pairs == assign(conference, Options(weights=learner.weights_, seed=3)).pairs


def test_a_grid_search_runs_over_conferences():
    search = GridSearchCV(NormalRegression(augment=False), {"alpha": [1e4, 0.01]}, cv=2)
    assert search.fit([small(0), small(1)]).best_params_ == {"alpha": 0.01}


def test_the_score_is_spearmans_correlation():
    learner, new = NormalRegression(augment=False).fit([small(0)]), small(1)
    papers, reviewers, confidences = np.array(
        [(r.paper, r.reviewer, int(r.confidence)) for r in new.reviews]
    ).T
    costs = costs_of(Signals(new), Options(weights=learner.weights_)).at(papers, reviewers)
    assert learner.score([new]) == pytest.approx(spearmanr(-costs, confidences).statistic, abs=1e-3)


@pytest.mark.parametrize("kind", REGRESSIONS)
@pytest.mark.parametrize("planted", [PLANTED, Weights(affinity=0.1, topic=0.4, bid=0.2, citation=0.3)])
def test_a_regression_ranks_the_signals_as_planted(kind, planted):
    learner = kind(augment=False).fit([past_conference(seed, weights=planted) for seed in range(3)])
    assert ranking(learner.weights_.shares()) == ranking(planted.shares())
    assert learner.weights_.shares() == pytest.approx(planted.shares(), abs=0.03)
    assert not learner.doubts_


def test_held_out_confidence_turns_down_labels_that_mislead():
    conferences = [past_conference(0)]
    chosen, plain, forced = (
        OrdinalRegression(augment=each).fit(conferences) for each in ("auto", False, True)
    )
    assert chosen.held_out_[0] > chosen.held_out_[1]
    assert (chosen.model_.method, forced.model_.method) == ("ordinal", "ordinal+coreg")
    assert chosen.weights_ == plain.weights_ != forced.weights_


def test_augmentation_needs_a_lead_of_a_standard_error():
    plain, wobble = np.zeros(100), np.tile([-1.0, 1.0], 50)
    assert [augmentation_wins(plain, wobble + lead) for lead in (-0.2, 0.05, 0.2)] == [False, False, True]


@pytest.mark.parametrize("kind", LEARNERS)
def test_an_absent_signal_gets_no_weight_and_is_named(kind):
    model = kind().fit([replace(small(), scores=None, citations=Pairs())]).model_
    assert model.unlearned == ("affinity", "citation")
    assert (model.weights.affinity, model.weights.citation) == (0, 0)


@pytest.mark.parametrize("kind", LEARNERS)
def test_a_handful_of_reviews_is_too_thin(kind):
    assert kind().fit([past_conference(0, 12, 8)]).doubts_[0].startswith("Too thin to tell: 36 ")


def test_a_signal_that_every_review_satisfies_is_doubted():
    conference = small()
    reviewed = Pairs.of((review.paper, review.reviewer) for review in conference.reviews)
    learner = NormalRegression(augment=False).fit([replace(conference, citations=reviewed)])
    assert learner.doubts_ == ["Too thin to tell about citations: fewer than 10 reviews differ there."]


@pytest.mark.parametrize("kind", REGRESSIONS)
@pytest.mark.parametrize("confidence", [None, 3, np.nan])
def test_a_regression_needs_confidences_that_differ(kind, confidence):
    with pytest.raises(NothingToLearn, match="confidences differ"):
        kind().fit([with_confidences(small(), lambda _: confidence)])


@pytest.mark.parametrize("kind", REGRESSIONS)
def test_a_reversed_scale_gives_no_weights(kind):
    with pytest.raises(NothingToLearn, match="does not rise"):
        kind(augment=False).fit([with_confidences(past_conference(0), lambda level: 6 - level)])


@pytest.mark.parametrize(
    "change", [lambda c, rng: c + rng.random(), lambda c, rng: c > 3], ids=["fine", "yes-no"]
)
def test_the_ordinal_model_takes_any_scale(change):
    rng = np.random.default_rng(0)
    conference = with_confidences(past_conference(0), lambda level: float(change(level, rng)))
    shares = OrdinalRegression(augment=False).fit([conference]).weights_.shares()
    assert ranking(shares) == ranking(PLANTED.shares())


def test_reviews_stand_in_for_a_missing_assignment():
    assert list(PastConference(replace(small(), assignment=())).actual) == list(
        PastConference(small()).actual
    )


def test_seniors_conflicts_and_unassigned_papers_are_left_out():
    conference = small()
    people = [*conference.reviewers, replace(conference.reviewers[0], id="senior", role=Role.SENIOR)]
    kept = [pair for pair in conference.assignment if pair.paper > 0]
    clash = Pairs([kept[0].paper], [kept[0].reviewer], np.array(["adviser"], dtype=object))
    past = PastConference(
        replace(
            conference,
            reviewers=people,
            conflicts=clash,
            assignment=[*kept, AssignedPair(paper=0, reviewer=40)],
        ),
        "2024",
    )
    assert (past.conference.shape, len(past.actual), len(past.confidences)) == ((89, 40), 266, 266)
    assert [paper.reviews for paper in past.conference.papers[:2]] == [2, 3]
    assert past.notes == ["2024: 1 assigned pair with a conflict had to be left out."]


@pytest.mark.parametrize("kind", LEARNERS)
def test_a_conference_without_pairs_is_named(kind):
    with pytest.raises(InputError, match="conference 2: there is neither an assignment nor a review"):
        kind().fit([small(), replace(small(), assignment=(), reviews=())])
