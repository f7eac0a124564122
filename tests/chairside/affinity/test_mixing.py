import numpy as np
import pytest
from scipy.stats import zscore

from chairside import Scores
from chairside.affinity import mix

OURS, THEIRS = np.random.default_rng(0).random((2, 6, 5))


def mixed(ours, theirs, share):
    return mix(Scores(ours), Scores(theirs), share).block(slice(None))


@pytest.mark.parametrize("share", [0, 0.3, 1])
def test_the_share_is_that_of_standard_scores_whatever_the_units(share):
    standard = (1 - share) * zscore(OURS, axis=None) + share * zscore(THEIRS, axis=None)
    expected = OURS.mean() + OURS.std() * standard
    np.testing.assert_allclose(mixed(OURS, 1000 * THEIRS - 70, share), expected, atol=1e-6)


def test_one_set_stands_in_for_what_the_other_lacks_altogether():
    ours, theirs = OURS.copy(), THEIRS.copy()
    ours[:, [0, 4]] = theirs[:, [1, 4]] = theirs[5] = np.nan
    result = mixed(ours, theirs, 0.5)
    np.testing.assert_allclose(result[:, 1], ours[:, 1], atol=1e-6)
    np.testing.assert_allclose(result[5], ours[5], atol=1e-6)
    assert np.corrcoef(result[:5, 0], theirs[:5, 0])[0, 1] == pytest.approx(1)
    assert np.isnan(result[:, 4]).all()


def test_a_pair_left_out_of_a_file_of_top_scores_counts_as_its_lowest():
    top = np.where(THEIRS > 0.2, THEIRS, np.nan)
    np.testing.assert_allclose(mixed(OURS, top, 0.5), mixed(OURS, np.fmax(top, np.nanmin(top)), 0.5))


def test_equal_imported_scores_change_no_order():
    assert (mixed(OURS, np.full(OURS.shape, 0.1), 0.5).argsort(axis=None) == OURS.argsort(axis=None)).all()
