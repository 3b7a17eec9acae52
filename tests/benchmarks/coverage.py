"""How often do the 95% intervals cover a known truth? python -m tests.benchmarks.coverage

Each made study tests two systems on the same people, some of whom are harder than others.
"""

from itertools import product
from typing import NamedTuple

import numpy as np
from scipy.optimize import brentq
from scipy.spatial.distance import cdist

from facecore.evaluation.intervals import accuracy_estimate, eer_estimate
from facecore.methods.rates import equal_error_rate

WORSE = 1.15  # the second system's noise, against the first's
MANY = 50_000  # people from whom the truth is taken


class World(NamedTuple):
    score: str
    people: int
    captures: int
    errors: float
    unevenness: float = 0.35  # the spread of the logarithm of each person's noise


QUICK = [
    World("accuracy", 3, 1, 0.1),
    World("accuracy", 8, 5, 0.02),
    World("accuracy", 18, 27, 0.02),
    World("accuracy", 51, 5, 0.3),
    World("EER", 5, 3, 0.15),
    World("EER", 20, 3, 0.005),
    World("EER", 50, 3, 0.15),
]


def captured(rng, world, noise):
    """Each person's centre, and both systems' errors on each capture, which are partly shared."""
    who = np.arange(world.people).repeat(world.captures)
    size = noise * np.exp(world.unevenness * rng.normal(size=(world.people, 1)))[who]
    shared, own = rng.normal(size=(2, len(who), 8))
    errors = size * shared, WORSE * size * (0.8 * shared + 0.6 * own)
    return who, rng.normal(size=(world.people, 8))[who], errors


def true_errors(world, noise):
    _, centres, errors = captured(np.random.default_rng(1), World("", MANY, 2, 0, world[-1]), noise)
    if world.score == "accuracy":
        return [np.mean(np.linalg.norm(error, axis=1) > 1) for error in errors]
    steps = (np.linalg.norm(np.diff(centres + error, axis=0), axis=1) for error in errors)
    return [equal_error_rate(step[::2], step[1::2]) for step in steps]


def covered(world, studies):
    """The shares of studies whose interval covers the first system's rate, and the difference."""
    noise = brentq(lambda noise: true_errors(world, noise)[0] - world.errors, 0.01, 3, rtol=0.01)
    truth, rng, hits = true_errors(world, noise), np.random.default_rng(0), []
    for _ in range(studies):
        who, centres, errors = captured(rng, world, noise)
        if world.score == "accuracy":
            a, b = (accuracy_estimate(np.linalg.norm(e, axis=1) > 1, who) for e in errors)
        else:
            a, b = (eer_estimate(cdist(centres + e, centres + e), who) for e in errors)
        pairs = [(a.interval, truth[0]), ((b - a).interval, truth[1] - truth[0])]
        hits.append([low <= true <= high for (low, high), true in pairs])
    return np.mean(hits, axis=0)


if __name__ == "__main__":
    sizes = {"accuracy": [(3, 1), (8, 5), (18, 27), (51, 5)], "EER": [(5, 3), (20, 3), (60, 5)]}
    print("| Score | People by captures | 30% errors | 10% | 2% | 0.5% |")
    for score, (people, captures) in (c for s in sizes for c in product([s], sizes[s])):
        worlds = [World(score, people, captures, errors) for errors in (0.3, 0.1, 0.02, 0.005)]
        cells = ["{:.0f}, {:.0f}".format(*100 * covered(world, 500)) for world in worlds]
        print(f"| {score} | {people} by {captures} | {' | '.join(cells)} |", flush=True)
