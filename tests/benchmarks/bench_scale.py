"""Time and peak memory on a research-sized database, each job in a process of its own."""

import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np

import facecore as fc
from facecore.evaluation.intervals import accuracy_estimate
from facecore.geometry.depthmap import WINDOW


def many_scans(train, test):
    """The built-in scans over and over, each round with fresh noise and under new names."""
    scans, rng = fc.simulate_scans(), np.random.default_rng(0)
    picks = np.r_[np.resize(scans.rows("train"), train), np.resize(scans.rows("test"), test)]
    depth, wide, meta = scans.depth[picks], scans.wide[picks], scans.meta.iloc[picks]
    meta = meta.assign(subject=meta["subject"] + meta.groupby(level=0).cumcount().astype(str))
    for narrow, whole in zip(depth, wide, strict=True):
        noise = rng.normal(0, 0.3, whole.shape)
        narrow += noise[WINDOW]
        whole += noise
    return fc.ScanSet(depth, meta.reset_index(drop=True), wide, "simulated")


def verification(method, train, test):
    scans = many_scans(train, test)
    if method == "table":
        return lambda: fc.eer_table(scans)
    return lambda: fc.verify(scans, *method).interval


def equation_3(people, probes):
    rng = np.random.default_rng(0)
    textures, who = rng.random((people, 122, 168)), rng.integers(0, people, probes)
    images = textures[who, :, 30:130]

    def work():
        correct = fc.P2CA(20, None).fit(textures, range(people)).predict(images) == who
        assert accuracy_estimate(correct, who).value == 1

    return work


def measure(prepare, *settings):
    work, start = prepare(*settings), time.perf_counter()
    work()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    return time.perf_counter() - start, peak / (1e9 if sys.platform == "darwin" else 1e9 / 1024)


METHODS = {"Eigensurfaces": ["eigensurface"], "13 by 4 table": "table", "Default verifier": []}
SIZES = [(40, 2000), (40, 4000), (1000, 1000), (2000, 2000)]


def main():
    jobs = {
        f"{name}, {train:,} training and {test:,} test scans": (verification, method, train, test)
        for name, method in METHODS.items()
        for train, test in SIZES
    }
    for size in [(500, 2500), (1000, 5000)]:
        jobs["Eq. 3, {:,} people and {:,} probes".format(*size)] = (equation_3, *size)
    print("\n| Work | Seconds | Peak memory, GB |\n|---|--:|--:|")
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for name, job in jobs.items():
            seconds, gigabytes = pool.submit(measure, *job).result()
            print(f"| {name} | {seconds:.1f} | {gigabytes:.2f} |", flush=True)
