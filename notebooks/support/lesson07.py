"""Lesson 07's figures, explorers and exercises."""

from dataclasses import replace
from functools import cache

import matplotlib.pyplot as plt
import numpy as np
from scipy.ndimage import gaussian_filter

import facecore as fc
from facecore.teaching import Explorer, Slider, exercise, plots


def coarsened(scans: fc.ScanSet, step: float, smoothing: float = 0) -> fc.ScanSet:
    """Round each depth map to steps of `step` mm, then blur it by `smoothing` pixels."""
    row, column = np.ogrid[:105, :60]
    a, b, c = np.random.default_rng(0).normal(0, 0.3, (3, len(scans.depth), 1, 1))
    pose = a * row + b * column + 100 * c  # the sensor sees each face at another tilt and distance
    depth = step * np.round((scans.depth + pose) / step) - pose
    return replace(scans, depth=gaussian_filter(depth, (0, smoothing, smoothing)))


def cheap_scanner(scans: fc.ScanSet) -> Explorer:
    """What coarse steps of depth do to a face and to two systems; lesson 07."""
    figure, (left, right) = plt.subplots(1, 2, width_ratios=[1, 3])
    right.set(xlabel="equal error rate, with the weighted cosine", xlim=(0, 0.55))
    plots.percent(right.xaxis)

    @cache
    def outcome(step: int, smoothing: int) -> tuple[np.ndarray, list[float]]:
        coarse = coarsened(scans, step, smoothing)
        names = ("depth", "horizontal_gradient")
        eers = [fc.verify(coarse, "eigensurface", representation=name).eer for name in names]
        return plots.shade(coarse.depth[0]), eers

    def draw(step: int, smoothing: int) -> str:
        face, eers = outcome(step, smoothing)
        plots.picture(left, face)
        right.barh(["depth", "gradient"], eers, 0.5, color=[plots.BLUE, plots.ORANGE])
        return f"EER {eers[0]:.0%} with depth, {eers[1]:.0%} with its gradient"

    return Explorer(
        figure,
        draw,
        "A face in coarse steps, and the EERs of depth and of its gradient.",
        scans,
        step=Slider("step (mm)", (1, 2, 4, 8, 12, 16), 4),
        smoothing=Slider("smoothing (pixels)", range(4), 0),
    )


@exercise(
    hint="`step * np.round(depth / step)` is the nearest multiple of `step`.",
    mistakes={
        "You rounded down; round to the nearest step.": lambda depth, step: np.sqrt(
            np.mean((depth % step) ** 2)
        ),
        "That is the mean square; take its root.": lambda depth, step: np.mean(
            (step * np.round(depth / step) - depth) ** 2
        ),
        "That is the formula's prediction; measure it.": lambda depth, step: step / 12**0.5,
    },
    cases=[(np.array([[0.5, 3.0, 7.5], [-1.0, 9.0, 4.5]]), 4)],
)
def rounding_noise(depth: np.ndarray, step: float) -> float:
    """On real maps it is very near `step / √12`, since a face crosses many steps."""
    return np.sqrt(np.mean((step * np.round(depth / step) - depth) ** 2))


@exercise(
    hint="A rejected probe was asked about, and was not named rightly.",
    mistakes={
        "You left the rejected probes out.": lambda correct, rejected: np.mean(correct),
        "You counted the rejected probes as right.": lambda correct, rejected: (
            (np.sum(correct) + rejected) / (len(correct) + rejected)
        ),
    },
    cases=[(np.array([True, True, False, True]), 2)],
)
def fair_accuracy(correct: np.ndarray, rejected: int) -> float:
    """Otherwise a pipeline could reach 100% by refusing all but its easiest probe."""
    return np.sum(correct) / (len(correct) + rejected)
