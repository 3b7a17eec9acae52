"""Intervals against known answers and plain loops, and how often they cover a known truth."""

from itertools import combinations, product

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import cdist
from scipy.stats import beta

from facecore.evaluation.intervals import (
    accuracy_estimate,
    draw_people,
    eer_estimate,
    greatest,
    least,
)
from facecore.methods.rates import equal_error_rate
from tests.benchmarks import coverage


@pytest.mark.parametrize(("count", "decimals"), [(8, 9), (8, 0), (3, 1)])
def test_each_draw_is_the_eer_of_the_people_drawn(count, decimals):
    rng = np.random.default_rng(1)
    subjects = rng.permutation(np.repeat(np.arange(count), rng.integers(1, 5, count)))
    keys = rng.normal(size=(count, 3))[subjects] + 0.8 * rng.normal(size=(len(subjects), 3))
    distances = cdist(keys, keys).round(decimals)
    draws, (_, copies, _) = eer_estimate(distances, subjects).draws, draw_people(subjects, 0)
    for draw, counts in zip(draws[:40], copies, strict=False):
        scans = [np.flatnonzero(subjects == who) for who in np.repeat(np.arange(count), counts)]
        genuine = [distances[pair] for own in scans for pair in combinations(own, 2)]
        strangers = [(a, b) for a, b in combinations(scans, 2) if a[0] != b[0]]
        impostor = [distances[pair] for a, b in strangers for pair in product(a, b)]
        expected = equal_error_rate(genuine, impostor) if genuine and impostor else np.nan
        assert_allclose(draw, expected)


@pytest.mark.parametrize("probes_each", [1, 9])
@pytest.mark.parametrize(("right", "people"), [(80, 100), (3, 3), (0, 18), (51, 51)])
def test_people_who_are_all_right_or_all_wrong_get_jeffreys_interval(right, people, probes_each):
    subjects = np.arange(people).repeat(probes_each)
    estimate = accuracy_estimate(subjects < right, subjects)
    low, high = beta.interval(0.95, right + 0.5, people - right + 0.5)
    assert_allclose(estimate.interval, [low, high], atol=0.01)


def test_a_perfect_eer_and_a_tie_have_intervals_with_width():
    subjects = np.arange(12).repeat(3)
    perfect = eer_estimate(1.0 * (subjects[:, None] != subjects), subjects)
    assert perfect.value == perfect.interval[0] == 0 and perfect.interval[1] > 0.1
    assert (perfect - perfect).interval[0] < -0.1 and (perfect - perfect).interval[1] > 0.1
    assert accuracy_estimate([1, 1], ["ann", "ann"]).interval == (0, 1)


@pytest.mark.parametrize("world", coverage.QUICK, ids=str)
def test_intervals_cover_the_truth(world):
    rate, difference = coverage.covered(world, studies=200)
    assert min(rate, difference) >= 0.91
    if world.people >= 50 and world.errors >= 0.1:  # and they are not simply wide
        assert rate <= 0.985


def test_a_paired_difference_cancels_what_the_systems_share():
    subjects = np.arange(100)
    better, worse = (accuracy_estimate(subjects < n, subjects) for n in (56, 50))
    assert better.interval[0] < worse.interval[1]
    assert (better - worse).interval[0] > 0
    assert repr(better - worse).startswith("6.0% (1.")


def test_equal_systems_are_seldom_told_apart_by_a_few_hard_people():
    rng, subjects, alarms = np.random.default_rng(0), np.arange(18).repeat(9), 0
    for _ in range(300):
        hard, first_errs = rng.random(18) < 0.15, rng.choice([0.2, 0.8], 18)
        a, b = (rng.random(162) > (hard * errs)[subjects] for errs in (first_errs, 1 - first_errs))
        low, high = (accuracy_estimate(a, subjects) - accuracy_estimate(b, subjects)).interval
        alarms += not low <= 0 <= high
    assert alarms <= 0.05 * 300
    half = accuracy_estimate(subjects % 2, subjects)
    assert (half - half).interval[1] > 0.05


def test_the_luckiest_of_many_equals_is_seldom_called_different():
    rng, subjects, alarms = np.random.default_rng(0), np.arange(60).repeat(4), 0
    for _ in range(40):
        first, *others = (accuracy_estimate(rng.random(240) < 0.7, subjects) for _ in range(20))
        gaps = [other - first for other in others]
        alarms += least(gaps).interval[1] < 0 or greatest(gaps).interval[0] > 0
    assert alarms <= 3


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: eer_estimate(np.eye(3), ["a", "b"]), "one subject for each"),
        (lambda: accuracy_estimate([1, 0], ["a"]), "one subject for each"),
        (lambda: accuracy_estimate([1], ["a"]) - accuracy_estimate([1], ["b"]), "same people"),
    ],
)
def test_bad_input_is_refused(call, message):
    with pytest.raises(ValueError, match=message):
        call()
