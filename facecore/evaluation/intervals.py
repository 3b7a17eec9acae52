"""Intervals from resampling people, since pairs that share a person are alike; lesson 04.

Each draw picks as many people as were tested, with replacement. The same people and seed give
the same draws, so subtracting two systems' estimates gives a paired difference.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace

import numpy as np
from numba import njit
from numpy.typing import ArrayLike
from scipy.special import betaincinv, ndtri, stdtrit

from facecore.methods.checks import finite
from facecore.methods.rates import crossing, equal_error_rate, pair_masks

DRAWS = 1000
TAIL = 0.025  # the chance left outside each end of a 95% interval
IMAGINED_ERRORS = 2  # see `rate_estimate`


@dataclass(frozen=True, eq=False)
class Estimate:
    """A measured rate with its 95% interval. Subtract two of them for a paired difference."""

    value: float
    interval: tuple[float, float]
    """(low, high). It has some width even when nobody made an error."""
    draws: np.ndarray = field(repr=False)
    """The value in each resampling of the people."""
    sample: tuple = field(repr=False)
    """The seed and the people, which two estimates must share to be compared."""
    people: int
    """How many people it rests on."""
    trials: int
    """The most independent trials that they could be worth: for an accuracy, their probes."""

    @property
    def summary(self) -> tuple[float, float, float]:
        """(value, low, high)."""
        return self.value, *self.interval

    def __neg__(self) -> "Estimate":
        low, high = self.interval
        return replace(self, value=-self.value, interval=(-high, -low), draws=-self.draws)

    def __sub__(self, other: "Estimate") -> "Estimate":
        """Margins add as variances do, less the luck that the draws show both to share.

        Few people may carry all of a difference, so its own draws set the narrowest margin.
        """
        if not isinstance(other, Estimate) or self.sample != other.sample:
            raise ValueError("A paired difference needs two estimates on the same people and seed.")
        people, trials = min(self.people, other.people), min(self.trials, other.trials)
        value, draws = self.value - other.value, self.draws - other.draws
        shared = min(_correlation(self.draws, other.draws), 1 - 1 / people)  # one more may differ
        ours = abs(np.subtract(self.interval, self.value))
        theirs = abs(np.subtract(other.interval, other.value))[::-1]
        margins = np.sqrt(ours**2 + theirs**2 - 2 * shared * ours * theirs)
        if people > 1:
            student = stdtrit(people - 1, 1 - TAIL) * np.sqrt(_variance(draws, people))
            margins = np.maximum(margins, student)
        low, high = np.clip([value - margins[0], value + margins[1]], -1, 1).tolist()
        return Estimate(value, (low, high), draws, self.sample, people, trials)

    def __format__(self, spec: str) -> str:
        return "{} ({} to {})".format(*(format(number, spec or ".1%") for number in self.summary))

    def __repr__(self) -> str:
        return format(self)


def _variance(draws: np.ndarray, people: int) -> float:
    return float(np.nanvar(draws)) * people / (people - 1)


def _correlation(a: np.ndarray, b: np.ndarray) -> float:
    both = np.isfinite(a + b)
    a, b = a[both], b[both]
    return float(np.corrcoef(a, b)[0, 1]) if len(a) and min(a.std(), b.std()) > 1e-12 else 0.0


def rate_estimate(
    value: float, draws: np.ndarray, sample: tuple, people: int, trials: int
) -> Estimate:
    """A rate with Jeffreys' interval, for as many independent trials as the draws say it is worth.

    n independent trials have the variance p (1 - p) / n, so the draws' variance tells n. With few
    errors it tells little. So we imagine a few more, which strike whole people at a time and pull
    n towards the number of people: a perfect score from 18 people is worth 18 trials.
    """
    if people < 2:
        return Estimate(value, (0.0, 1.0), draws, sample, people, trials)
    variance, imagined = _variance(draws, people), IMAGINED_ERRORS / trials
    n = min((value * (1 - value) + imagined) / (variance + imagined / people), trials)
    low, high = betaincinv(n * value + 0.5, n * (1 - value) + 0.5, [TAIL, 1 - TAIL])
    interval = min(float(low), value), max(float(high), value)
    return Estimate(value, interval, draws, sample, people, trials)


def mean(rates: Iterable[Estimate]) -> Estimate:
    """The mean of several rates that were measured on the same trials."""
    first, *_ = rates = list(rates)
    value = float(np.mean([rate.value for rate in rates]))
    draws = np.mean([rate.draws for rate in rates], axis=0)
    return rate_estimate(value, draws, first.sample, first.people, first.trials)


def least(estimates: Iterable[Estimate]) -> Estimate:
    """The smallest of several. One of many is low by luck, so the upper margin is widened."""
    estimates = list(estimates)
    values, lows, highs = np.transpose([estimate.summary for estimate in estimates])
    caution = ndtri(TAIL / len(estimates)) / ndtri(TAIL)  # Bonferroni's correction
    interval = float(lows.min()), float(np.min(values + caution * (highs - values)))
    return replace(estimates[values.argmin()], interval=interval)


def greatest(estimates: Iterable[Estimate]) -> Estimate:
    """The largest of several, with its lower margin widened."""
    return -least(-estimate for estimate in estimates)


def median(estimates: Iterable[Estimate]) -> Estimate:
    """The middle one of an odd number, between the middle ones of their intervals' ends."""
    estimates = sorted(estimates, key=lambda estimate: estimate.value)
    low, high = np.median([estimate.interval for estimate in estimates], axis=0)
    return replace(estimates[len(estimates) // 2], interval=(float(low), float(high)))


def draw_people(subjects: ArrayLike, seed: int) -> tuple[np.ndarray, np.ndarray, tuple]:
    """Each item's person as a number; how often each draw holds each person; the `sample`."""
    people, person = np.unique(np.asarray(subjects), return_inverse=True)
    chances = np.full(len(people), 1 / len(people))
    copies = np.random.default_rng(seed).multinomial(len(people), chances, DRAWS)
    return person.astype(np.uint32), copies, (seed, *people)


def accuracy_estimate(
    correct: ArrayLike, subjects: ArrayLike, seed: int = 0, among: ArrayLike = True
) -> Estimate:
    """The share of probes that are `correct`, given each probe's true subject.

    A mask `among` counts only some probes. All people are drawn, so two masks can be compared.
    """
    correct = finite(correct, "probes", 1)
    if np.shape(subjects) != correct.shape or not np.isin(correct, [0, 1]).all():
        raise ValueError("Give one subject for each probe, and true or false for its outcome.")
    person, copies, sample = draw_people(subjects, seed)
    among = np.broadcast_to(np.asarray(among, bool), correct.shape)
    right, asked = np.bincount(person, correct * among), np.bincount(person, among)
    with np.errstate(invalid="ignore"):  # a draw may hold none of the probes that count
        draws = copies @ right / (copies @ asked)
    value = float(finite(correct[among], "probes").mean())
    return rate_estimate(value, draws, sample, int(np.count_nonzero(asked)), int(among.sum()))


def eer_estimate(distances: ArrayLike, subjects: ArrayLike, seed: int = 0) -> Estimate:
    """The EER over all pairs of an N by N table of distances, given the N subjects.

    A person drawn twice brings their pairs twice, but is never their own impostor.
    """
    distances, (genuine, impostor) = finite(distances, "distances", 2), pair_masks(subjects)
    if distances.shape != genuine.shape:
        raise ValueError("Give one subject for each row and column of the distances.")
    value = equal_error_rate(distances[genuine], distances[impostor])
    person, copies, sample = draw_people(subjects, seed)
    pairs, scans = genuine | impostor, np.bincount(person)
    order = np.argsort(distances[pairs])
    a, b = (np.broadcast_to(p, pairs.shape)[pairs][order] for p in (person[:, None], person))
    rising = distances[pairs][order]
    last_of_tie = np.append(rising[1:] > rising[:-1], True)
    G = copies @ (scans * (scans - 1)) // 2
    N = ((copies @ scans) ** 2 - copies**2 @ scans**2) // 2
    draws = [
        crossing(*_last_step(a, b, last_of_tie, w, g, n)) if g and n else np.nan
        for w, g, n in zip(copies, G, N, strict=True)
    ]
    # An EER moves half as far as the FRR does, so it can have a quarter of that rate's variance.
    trials = 4 * int(genuine.sum())
    return rate_estimate(value, np.array(draws), sample, int(np.sum(scans > 1)), trials)


@njit(cache=True, nogil=True)
def _last_step(
    a: np.ndarray, b: np.ndarray, last_of_tie: np.ndarray, copies: np.ndarray, G: int, N: int
) -> tuple[float, float, float, float]:
    """Accept the pairs of people (a, b) in order, until FAR catches up with FRR.

    The draw has G genuine and N impostor pairs. Gives (FAR, FRR) before and after the last step.
    """
    accepted, rejected, before = 0, G, (0, G)
    for i in range(len(a)):
        if a[i] == b[i]:
            rejected -= copies[a[i]]
        else:
            accepted += copies[a[i]] * copies[b[i]]
        if last_of_tie[i]:
            if accepted * G >= rejected * N:
                break
            before = accepted, rejected
    return before[0] / N, before[1] / G, accepted / N, rejected / G
