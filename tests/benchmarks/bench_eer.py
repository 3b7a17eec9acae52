"""The EER of 5 million scores. `make bench` sets up bob.measure's environment."""

import json
import subprocess
import sys

import numpy as np

from tests.benchmarks.harness import Timed, agree, row, timed

CASES = {  # name: (share of genuine pairs, decimals kept)
    "1% genuine": (0.01, 15),
    "half genuine": (0.5, 15),
    "1% genuine, many ties": (0.01, 3),
}


def scores(case):
    (share, decimals), rng = CASES[case], np.random.default_rng(0)
    genuine = int(5e6 * share)
    sides = rng.normal(0, 1, genuine), rng.normal(2.5, 1, 5_000_000 - genuine)
    return [side.round(decimals) for side in sides]


def race(case, targets=(None, None)):
    import facecore as fc
    from tests.benchmarks import peers

    genuine, impostor = scores(case)
    same, both = np.repeat([True, False], [len(genuine), len(impostor)]), np.r_[genuine, impostor]
    work, ours = f"EER of 5 million scores, {case}", timed(lambda: fc.eer(genuine, impostor))
    theirs = timed(lambda: peers.eer(same, both), repeats=2)
    agree(ours, theirs)
    row(work, "scikit-learn's ROC", ours, theirs, targets[0])
    run = subprocess.check_output(["build/bob/bin/python", "-m", __spec__.name, case])
    theirs = Timed(*json.loads(run))
    agree(ours, theirs, atol=2e-4)  # it takes the curve's nearest point, and does not interpolate
    row(work, "bob.measure", ours, theirs, targets[1])


def main():
    first, *others = CASES
    race(first, targets=(15, 2))
    for case in others:
        race(case)


if __name__ == "__main__":  # in bob.measure's environment, where higher means more alike
    import bob.measure

    positives, negatives = (-side for side in scores(sys.argv[1]))
    print(json.dumps(timed(lambda: bob.measure.eer(negatives, positives), repeats=3)))
