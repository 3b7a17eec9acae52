"""Lesson 04's figures, explorers and exercises."""

from dataclasses import replace
from functools import cache

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

import facecore as fc
from facecore.methods import error_rates, pair_masks, pairwise
from facecore.teaching import Explorer, Menu, Slider, corners, curve_axes, exercise, plots

PUBLISHED = {("depth", "euclidean"): 0.191, ("horizontal_gradient", "weighted_cosine"): 0.127}
"""The two EERs that the paper states in its text, on its own database."""
SIDES = {"genuine": plots.BLUE, "impostor": plots.ORANGE}


def _histogram_axes(axes: Axes, xlabel: str, xmax: float) -> None:
    axes.set(xlabel=xlabel, ylabel="pairs (tallest bin = 1)", xlim=(0, xmax), ylim=(0, 1.25))
    keys = [Line2D([], [], color=colour, lw=6, alpha=0.6) for colour in SIDES.values()]
    axes.legend(keys, SIDES, ncols=2, loc="upper center")


def _histograms(axes: Axes, result: fc.Verification, unit: float = 1.0) -> None:
    edges = np.linspace(*axes.get_xlim(), 51)
    for side, colour in SIDES.items():
        counts, _ = np.histogram(getattr(result, side) / unit, edges)
        axes.stairs(counts / counts.max(), edges, fill=True, color=colour, alpha=0.6)


def eer_bars(eers: pd.DataFrame) -> Figure:
    """The 52 EERs as bars, with the paper's two published values."""
    figure, axes = plt.subplots(figsize=(plots.WIDTH, 4))
    places = np.arange(len(eers))[:, None] + np.linspace(-0.3, 0.3, 4)
    for x, metric in zip(places.T, eers, strict=True):
        axes.bar(x, eers[metric], 0.2, label=metric)
    marks = [places[eers.index.get_loc(r), eers.columns.get_loc(m)] for r, m in PUBLISHED]
    axes.plot(
        marks, list(PUBLISHED.values()), "D", color=plots.GREY, label="the paper, on its data"
    )
    axes.set_xticks(range(len(eers)), eers.index, rotation=35, ha="right", rotation_mode="anchor")
    axes.set(ylabel="EER", xlim=(-0.6, len(eers) - 0.4))
    axes.grid(axis="y")
    plots.percent(axes.yaxis)
    figure.legend(loc="outside upper center", ncols=5, columnspacing=1, handlelength=1)
    return figure


def threshold(scans: fc.ScanSet) -> Explorer:
    """Drag the threshold, and see the worst mistakes and the narrowest ones; lesson 04."""
    result, test = fc.verify(scans, "eigensurface"), scans.rows("test")
    genuine, impostor = pair_masks(result.subjects)
    figure, axes = plt.subplot_mosaic("HHCC;rrAA", figsize=(plots.WIDTH, 5.4))
    _histogram_axes(axes["H"], "weighted cosine distance", 1.6)
    _histograms(axes["H"], result)
    curve_axes(axes["C"], 1)
    axes["C"].plot(*corners(result), color="black", lw=1.2)

    def show_pair(panel: Axes, wrong: np.ndarray, pick: int, kind: str) -> None:
        pairs = np.argwhere(wrong)[np.argsort(result.distances[wrong])]
        if len(pairs) == 0:
            plots.picture(panel, np.ones((105, 123)), f"no {kind}\n")
            return
        left, right = map(plots.shade, scans.depth[test[pairs[pick]]])
        who = scans.meta.iloc[test[pairs[pick]]]
        title = f"{kind}, at {result.distances[*pairs[pick]]:.2f}\n"
        title += " | ".join(who["subject"] + " " + who["condition"])
        plots.picture(panel, np.hstack([left, np.ones((105, 3)), right]), title)

    def draw(threshold: float, show: str) -> str:
        far, frr = error_rates(result.genuine, result.impostor, threshold)
        axes["H"].vlines(threshold, 0, 1.05, color=plots.RED)
        axes["C"].plot(far, frr, "o", color=plots.RED, markersize=8)
        accepted, worst = result.distances <= threshold, show == "the worst"
        show_pair(axes["r"], genuine & ~accepted, -1 if worst else 0, "false reject")
        show_pair(axes["A"], impostor & accepted, 0 if worst else -1, "false accept")
        return f"{far:.1%} of impostor pairs get in, and {frr:.1%} of genuine pairs are turned away"

    return Explorer(
        figure,
        draw,
        "Two histograms of distances with a threshold, the error curve, and two mistaken pairs.",
        scans,
        threshold=Slider("threshold", (np.arange(81) / 50).tolist(), 0.5),
        show=Menu("mistakes to show", ["the worst", "the narrowest"]),
    )


def system(scans: fc.ScanSet) -> Explorer:
    """Change each part of the system, and see the EER; lesson 04."""
    start, most = fc.verify(scans, "eigensurface"), len(scans.rows("train")) - 1
    shaken = {error: fc.misaligned(scans, degrees=error, mm=error) for error in (0, 1, 2, 4)}
    keys_of = cache(lambda error, name: fc.face_keys(shaken[error], name))
    figure, (left, right) = plt.subplots(1, 2, figsize=(plots.WIDTH, 3.4), width_ratios=[3, 2])
    _histogram_axes(left, "distance (median impostor = 1)", 2)
    curve_axes(right, 0.5)
    right.plot(*corners(start), ":", color=plots.GREY, label="at the start")
    right.legend(loc="upper left")

    def draw(name: str, metric: str, k: int, exponent: float, error: float) -> str:
        keys, eigenvalues = keys_of(error, name)
        distances = pairwise(keys[:, :k], metric, eigenvalues[:k], exponent)
        result = replace(start, distances=distances)
        _histograms(left, result, np.median(result.impostor))
        right.plot(*corners(result), color="black")
        right.plot(result.eer, result.eer, "o", color=plots.RED)
        return f"EER {result.eer:.1%}" + ("" if fc.METRICS[metric][1] else " (no whitening)")

    return Explorer(
        figure,
        draw,
        "The two histograms and the error curve of one system.",
        scans,
        name=Menu("representation", fc.REPRESENTATIONS, "horizontal_gradient"),
        metric=Menu("metric", fc.METRICS, "weighted_cosine"),
        k=Slider("eigensurfaces", range(2, most + 1), most),
        exponent=Slider("whitening exponent", (np.arange(9) / 8).tolist(), 0.5),
        error=Slider("misalignment (mm, °)", shaken),
    )


def _cosine(a: np.ndarray, b: np.ndarray) -> float:
    return 1 - a @ b / (np.linalg.norm(a) * np.linalg.norm(b))


@exercise(
    hint="Whiten both keys first. Then take the cosine distance of the whitened keys.",
    mistakes={
        "You divided by the eigenvalues. Divide by their square roots.": (
            lambda a, b, values: _cosine(a / values, b / values)
        ),
        "You multiplied by the spreads. Divide by them.": (
            lambda a, b, values: _cosine(a * values**0.5, b * values**0.5)
        ),
        "That is the plain cosine: whiten the keys.": lambda a, b, values: _cosine(a, b),
        "That is a similarity. A distance is 1 minus it.": (
            lambda a, b, values: 1 - _cosine(a / values**0.5, b / values**0.5)
        ),
        "Divide by the lengths of the whitened keys, not of the original ones.": (
            lambda a, b, values: 1 - a @ (b / values) / np.sqrt((a @ a) * (b @ b))
        ),
    },
    cases=[(np.array([6.0, 1, -2]), np.array([3.0, -2, -1]), np.array([9.0, 4, 0.25]))],
)
def weighted_cosine(a: np.ndarray, b: np.ndarray, eigenvalues: np.ndarray) -> float:
    """Doubling either key changes nothing: a caricature of you is at distance 0 from you."""
    a, b = a / np.sqrt(eigenvalues), b / np.sqrt(eigenvalues)
    return 1 - a @ b / (np.linalg.norm(a) * np.linalg.norm(b))


@exercise(
    hint="Sort the impostors. How many may get in? The threshold must stop just short of the next.",
    mistakes={
        "A genuine pair level with the first barred impostor must be rejected too.": (
            lambda g, i, far: np.mean(g > np.sort(i)[int(far * len(i))])
        ),
        "You can raise the threshold further without letting another impostor in.": (
            lambda g, i, far: np.mean(g > np.sort(i)[int(far * len(i)) - 1])
        ),
        "That is the share accepted. FRR is the share rejected.": (
            lambda g, i, far: np.mean(g < np.sort(i)[int(far * len(i))])
        ),
    },
    cases=[
        (np.array([1, 4, 5, 2, 7]), np.array([9, 3, 5, 8, 6, 11, 12, 10]), f) for f in (0.2, 0.3)
    ],
)
def frr_at_far(genuine: np.ndarray, impostor: np.ndarray, far: float) -> float:
    """Round the number allowed in downwards. Everything from the next impostor up is rejected."""
    allowed = int(far * len(impostor))
    first_barred = np.sort(impostor)[allowed]
    return np.mean(genuine >= first_barred)


@exercise(
    hint="It is easier to find the chance that every comparison says no.",
    mistakes={
        "That is the expected number of false matches, which can exceed 1.": lambda far, n: far * n,
        "That is the chance of no false match.": lambda far, n: (1 - far) ** n,
        "That is the chance of matching everybody.": lambda far, n: far**n,
    },
    cases=[(0.01, 100), (0.001, 10_000)],
)
def false_alarm(far: float, n: int) -> float:
    """At a FAR of 0.1%, a list of 10,000 flags more than 99.99% of innocent passers-by.

    Real comparisons are not quite independent, but the lesson stands: a rate that sounds good for
    one claim is useless for searching a crowd.
    """
    return 1 - (1 - far) ** n


def _split_eers(scans: fc.ScanSet, combine: np.ufunc = np.logical_and, gap: int = 1) -> tuple:
    result, test = fc.verify(scans, "eigensurface"), scans.meta.query("split == 'test'")
    easy = test["condition"].isin(["frontal", "close", "frontal again"]).to_numpy()
    same, distances = result.subjects[:, None] == result.subjects, result.distances
    groups = (np.triu(combine.outer(group, group), gap) for group in (easy, ~easy))
    return tuple(fc.eer(distances[pairs & same], distances[pairs & ~same]) for pairs in groups)


@exercise(
    hint="Cut out a group's rows and columns with `np.ix_`, and list its pairs with "
    "`np.triu_indices`. Then call `fc.eer(genuine, impostor)`.",
    mistakes={
        "A scan and itself are not a pair. Skip the diagonal.": lambda s: _split_eers(s, gap=0),
        "Both scans of a pair must be in the group.": lambda s: _split_eers(s, np.logical_or),
        "Leave out the pairs of one easy scan and one hard one.": (
            lambda s: (_split_eers(s)[0], _split_eers(s, np.logical_or)[1])
        ),
        "Give the easy scans' EER first.": lambda s: _split_eers(s)[::-1],
    },
    tolerance=0.00005,
)
def easy_and_hard(scans: fc.ScanSet) -> tuple[float, float]:
    """The two are far apart, and the method has not changed at all.

    An EER describes a method and a database together. That is why ours cannot be set against the
    paper's, nor the paper's against that of a study with easier scans.
    """
    result, test = fc.verify(scans, "eigensurface"), scans.meta.query("split == 'test'")
    easy = test["condition"].isin(["frontal", "close", "frontal again"]).to_numpy()

    def eer_among(group: np.ndarray) -> float:
        distances, who = result.distances[np.ix_(group, group)], result.subjects[group]
        a, b = np.triu_indices(len(who), 1)
        return fc.eer(distances[a, b][who[a] == who[b]], distances[a, b][who[a] != who[b]])

    return eer_among(easy), eer_among(~easy)
