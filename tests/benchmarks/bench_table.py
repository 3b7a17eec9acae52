"""The 13 by 4 table from depth maps: warm, and on the first call after installing."""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial

from threadpoolctl import threadpool_limits

import facecore as fc
from tests.benchmarks.harness import Timed, agree, row, timed

PEERS = {"SciPy, scikit-learn": False, "the same, derivatives shared": True}


def peer(scans, share=False):
    from tests.benchmarks import peers

    return peers.eer_table(scans.depth, scans.meta["subject"].factorize()[0], scans.training, share)


def race(work, scans, target=None):
    ours = timed(partial(fc.eer_table, scans))
    for name, share in PEERS.items():
        with threadpool_limits(1):  # the peer gets whichever suits it, one thread or all
            alone = timed(partial(peer, scans, share), repeats=3)
        theirs = min(alone, timed(partial(peer, scans, share), 2), key=lambda run: run.seconds)
        agree(ours, theirs, atol=1e-9)
        row(work, name, ours, theirs, None if share else target)


def first_call(side):
    """The best of three fresh processes, with nothing compiled and the maps already loaded."""
    times = []
    for _ in range(3):
        with tempfile.TemporaryDirectory() as empty:
            command = [sys.executable, "-m", __spec__.name, side]
            times.append(
                subprocess.check_output(command, env=os.environ | {"NUMBA_CACHE_DIR": empty})
            )
    return Timed(None, min(map(float, times)))


def main():
    race("13 by 4 table, 330 maps", fc.simulate_scans(), target=6)
    for side, name in [("peer", "SciPy, scikit-learn"), ("imported", "the same, already imported")]:
        row("The same, first call", name, first_call("ours"), first_call(side), 3)
    race("13 by 4 table, 100 maps", fc.simulate_scans(people=30, scans=100, train=10))


if __name__ == "__main__":
    scans = fc.simulate_scans()
    if sys.argv[1] == "imported":
        import tests.benchmarks.peers  # noqa: F401
    start = time.perf_counter()
    (fc.eer_table if sys.argv[1] == "ours" else peer)(scans)
    print(time.perf_counter() - start)
