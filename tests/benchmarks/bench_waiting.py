"""Two long waits, each beside its budget: the first report, and a large gallery."""

import os
import subprocess
import sys
import tempfile
import time

import numpy as np

import facecore as fc
from tests.benchmarks.harness import Timed, row


def once(work):
    start = time.perf_counter()
    return Timed(work(), time.perf_counter() - start)


def cold_report():
    with tempfile.TemporaryDirectory() as empty:
        cold = {"FACECORE_CACHE": f"{empty}/cache", "NUMBA_CACHE_DIR": f"{empty}/compiled"}
        command = [sys.executable, "-m", "facecore", "report", "-o", empty]
        subprocess.run(command, env=os.environ | cold, check=True, stdout=subprocess.DEVNULL)


def many_photos(people):
    """The built-in people over and over under new names, each with five views and one probe."""
    photos, rng = fc.simulate_photos(), np.random.default_rng(0)
    meta, views = photos.meta, list(photos.views().items())
    picks = []
    for number in range(people):
        name, enrolled = views[number % len(views)]
        probes = np.flatnonzero((meta["subject"] == name) & (meta["split"] == "probe"))
        picks += [*enrolled, rng.choice(probes)]
    meta = meta.iloc[picks].assign(subject=np.repeat(range(people), 6).astype(str))
    return fc.PhotoSet(photos.images[picks], meta.reset_index(drop=True), photos.masks[picks], "")


def main():
    work = "`facecore report`, empty cache and nothing compiled"
    row(work, "a budget of 40 s", once(cold_report), Timed(None, 40), 1)
    photos, work = many_photos(1000), "`fc.identify`, 1,000 probes and 1,000 people"
    row(work, "a budget of 25 s", once(lambda: fc.identify(photos)), Timed(None, 25), 1)
