"""Eq. 3 at the best offset, from images to distances. Neither side's time depends on the pixels."""

import cv2
import numpy as np

import facecore as fc
from tests.benchmarks.harness import agree, row, timed


def race(probes, textures, p, n, M, target=None):
    rng = np.random.default_rng(0)
    model = fc.P2CA(M, None).fit(rng.random((textures, 122, n)), range(textures))
    images = rng.random((probes, 122, p))
    vectors = model.vectors_.T.astype(np.float32)  # OpenCV has no float64 match
    gallery = np.ascontiguousarray(model.signatures_.mT, np.float32)

    def pair_by_pair():
        projected = vectors @ images.astype(np.float32)
        return [[cv2.matchTemplate(t, r, cv2.TM_SQDIFF).min() for t in gallery] for r in projected]

    def end_to_end():
        strip, projected = np.hstack(gallery), vectors @ images.astype(np.float32)
        curves = np.vstack([cv2.matchTemplate(strip, r, cv2.TM_SQDIFF) for r in projected])
        curves = np.pad(curves, ((0, 0), (0, p - 1))).reshape(probes, textures, n)
        return curves[..., : n - p + 1].min(axis=2)

    work = f"Eq. 3, {probes} probes of {p} columns, {textures} textures of {n}, M = {M}"
    ours, theirs, joined = (
        timed(lambda: model.distances(images)),
        *(timed(peer, repeats=3) for peer in (pair_by_pair, end_to_end)),
    )
    agree(ours, theirs, rtol=1e-3)
    agree(ours, joined, rtol=1e-3)
    row(work, "OpenCV `matchTemplate`", ours, theirs, target)
    row(work, "the same, textures joined end to end", ours, joined)


def main():
    race(486, 18, p=100, n=168, M=20, target=10)
    race(135, 51, p=61, n=229, M=45)
