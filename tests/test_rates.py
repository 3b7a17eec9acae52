"""Error rates against known answers and scikit-learn."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.stats import norm
from sklearn.metrics import roc_curve

import facecore as fc
from facecore.methods import rates
from tests.benchmarks import peers


@pytest.mark.filterwarnings("ignore:An EER of")
@pytest.mark.parametrize(
    ("genuine", "impostor", "expected"),
    [([-2, -4, -5], [-1, -3], 1 / 3), ([7, 7], [7] * 3, 0.5), ([1], [2], 0), ([2], [1], 1)],
)
def test_known_eers(genuine, impostor, expected):
    assert fc.eer(genuine, impostor) == pytest.approx(expected)


@pytest.mark.filterwarnings("ignore:An EER of")
def test_rates_agree_with_scikit_learn_on_small_sets_full_of_ties():
    rng = np.random.default_rng(0)
    for _ in range(200):
        genuine, impostor = (
            rng.integers(0, rng.integers(1, 12), n) for n in rng.integers(1, 15, 2)
        )
        same = np.repeat([True, False], [len(genuine), len(impostor)])
        both = np.r_[genuine, impostor]
        assert fc.eer(genuine, impostor) == pytest.approx(peers.eer(same, both))
        assert rates.eer_from_curve(genuine, impostor) == pytest.approx(peers.eer(same, both))
        far, accepted, thresholds = roc_curve(same, -both, drop_intermediate=False)
        assert_allclose(rates.error_curve(genuine, impostor), [-thresholds, far, 1 - accepted])
        for limit in (0, 0.25, 1):
            best = 1 - accepted[far <= limit].max()
            assert rates.frr_at_far(genuine, impostor, limit) == pytest.approx(best)


@pytest.mark.filterwarnings("error")
def test_similarities_and_labels_do_not_pass_quietly():
    rng = np.random.default_rng(0)
    genuine, impostor, labels = *rng.normal([[0], [1]], 1, (2, 200)), np.arange(200) % 2
    with pytest.warns(match="larger scores mean more alike"):
        fc.eer(-genuine, -impostor)
    for pair in [(labels, genuine), (genuine, labels == 1), (2 * labels - 1, range(200))]:
        with pytest.raises(ValueError, match="labels and scores"):
            fc.eer(*pair)
    assert fc.eer(genuine, rng.normal(size=200)) == pytest.approx(0.5, abs=0.06)
    assert fc.eer([0, 1], [2, 3]) == 0


def test_two_bells_give_a_straight_det_curve():
    bell = norm.ppf(np.linspace(0, 1, 2001)[1:-1])
    far, frr = rates.det_curve(bell, bell + 2)
    assert np.isfinite([far, frr]).all()
    assert_allclose((far + frr)[abs(far + 1) < 1], -2, atol=0.01)


@pytest.mark.parametrize(
    ("name", "expected"),
    [("dev-1", 0.062084), ("dev-2", 0.045908), ("test-1", 0.061311), ("test-2", 0.063694)],
)
def test_eer_of_public_scores(real_data, name, expected):
    label, score = np.loadtxt(real_data / "scores" / f"{name}.txt").T
    genuine, impostor = (-score[(label == side) & ~np.isnan(score)] for side in (1, -1))
    assert fc.eer(genuine, impostor) == pytest.approx(expected, abs=1e-6)


def test_cmc_of_public_scores(real_data):
    scores = np.loadtxt(real_data / "scores" / "cmc.txt")
    curve = rates.cmc(-scores, [0] * len(scores), range(scores.shape[1]))
    assert_allclose(curve[:5], [0.76, 0.89, 0.96, 0.98, 1])


def test_cmc_ranks_people_not_entries_and_counts_ties_against():
    distances = [[1, 2, 3, 4], [5, 5, 9, 5], [9, 1, 2, 3]]
    assert_allclose(rates.cmc(distances, list("bca"), list("aabc")), [1 / 3, 1, 1])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: fc.eer([], [1]), "no genuine"),
        (lambda: fc.eer([1], []), "no impostor"),
        (lambda: fc.eer([1], [2, np.nan]), "NaN"),
        (lambda: fc.eer(np.eye(2), [1]), "shape"),
        (lambda: rates.error_rates([1], [2], np.nan), "NaN"),
        (lambda: rates.frr_at_far([1], [2], 5), "not a fraction"),
        (lambda: rates.cmc([[1, 2]], ["c"], ["a", "b"]), "not in the gallery"),
        (lambda: rates.cmc([[1, 2]], ["a"], ["a"]), "one subject for each"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
