"""Lesson 09's figures, explorers and exercises."""

from functools import cache

import matplotlib.pyplot as plt
import numpy as np

import facecore as fc
from facecore.beyond import channels, expected, nearest_yaw, patch_likeness, votes
from facecore.steps import turned
from facecore.teaching import Explorer, Menu, Slider, exercise, plots


def ballot(photos: fc.PhotoSet) -> Explorer:
    """A probe, its patches' votes for its owner and for the best other person, and the totals."""
    people, meta, heads = photos.views(), photos.meta, photos.heads
    names, yaws, probes = list(people), meta["measured_yaw"].to_numpy(), meta["split"] == "probe"
    figure, (photo, *maps, totals) = plt.subplots(1, 4, figsize=(8, 3.3))
    totals.set(xlim=(0, 2), ylim=(5.5, -0.9), yticks=[], xlabel="mean vote")
    totals.set_box_aspect(1.22)

    @cache
    def faces(yaw: int, edges: bool) -> list[np.ndarray]:
        return [expected(photos.images[i], yaws[i], yaw, edges) for i in people.values()]

    def draw(person: str, yaw: int, light: str, compare: str, reach: int) -> str:
        chosen = (meta[["subject", "yaw", "light"]] == [person, yaw, light]).all(axis=1) & probes
        if not chosen.any():
            return "No face was found in this photo, so it counts as a miss."
        row, edges, own = int(chosen.argmax()), compare == "edges", names.index(person)
        seen, to = channels(photos.images[row], edges)[None], int(nearest_yaw(yaws[row]))
        cast = votes(np.concatenate([patch_likeness(seen, x, reach) for x in faces(to, edges)]))
        scores = cast.mean(axis=(1, 2))
        order = np.argsort(-scores).tolist()
        rival = next(i for i in order if i != own)

        plots.picture(photo, heads[row], "The probe")
        for axes, i, title in zip(maps, (own, rival), ("Owner", "Best other"), strict=True):
            view = min(people[names[i]], key=lambda j: abs(yaws[j] - to))
            plots.picture(axes, turned(heads[view], yaws[view], to), f"{title}: {names[i]}")
            down, across = 8 * np.indices(cast[i].shape).reshape(2, -1) + 7.5
            size = 14 * cast[i].ravel().clip(0, 4)
            axes.scatter(across, down, size, plots.SKY if i == own else plots.ORANGE, lw=0)
        for rank, i in enumerate(order[:6]):
            colour = {own: plots.SKY, rival: plots.ORANGE}.get(i, "0.7")
            totals.plot([0, scores[i]], [rank, rank], color=colour, lw=7, solid_capstyle="butt")
            totals.text(0.03, rank - 0.25, names[i], size=8)
        verdict = "Right" if order[0] == own else "Wrong"
        return f"{verdict}: the owner gets {scores[own]:.1f}, the best other {scores[rival]:.1f}"

    return Explorer(
        figure,
        draw,
        "A probe, with dots on two candidates where its patches vote for them, and the totals.",
        photos,
        person=Menu("person", names),
        yaw=Slider("yaw (degrees)", sorted(set(meta["yaw"])), -30),
        light=Menu("light", meta["light"].unique(), "side"),
        compare=Menu("compare", ["edges", "greys"]),
        reach=Slider("reach (cells)", range(6), 2),
    )


_RNG = np.random.default_rng(9)


def _cosine(a: np.ndarray, b: np.ndarray) -> float:
    return np.sum(a * b) / np.linalg.norm(a) / np.linalg.norm(b)


@exercise(
    hint="Subtract each patch's own mean, then divide their dot product by both lengths.",
    mistakes={
        "A brighter copy would not score 1: subtract each patch's mean.": _cosine,
        "That still grows with the contrast: divide by both lengths.": (
            lambda a, b: np.sum((a - a.mean()) * (b - b.mean()))
        ),
    },
    cases=[(_RNG.random((4, 4)), _RNG.random((4, 4)))],
)
def correlation(a: np.ndarray, b: np.ndarray) -> float:
    """The means take away an added brightness, and the lengths take away a gain. A shadow's edge
    that crosses the patch is neither, which is why patches should be small.
    """
    a, b = a - a.mean(), b - b.mean()
    return np.sum(a * b) / np.linalg.norm(a) / np.linalg.norm(b)


@exercise(
    hint="The two differ only in whether `max` or `mean` comes first.",
    mistakes={
        "They are the other way round: rigid first.": lambda t: (t.max(1).mean(), t.mean(0).max()),
        "Patches are the rows, and shifts the columns.": (
            lambda t: (t.mean(1).max(), t.max(0).mean())
        ),
    },
    cases=[(_RNG.random((5, 3)),)],
)
def rigid_and_free(table: np.ndarray) -> tuple:
    """The free score is never the lower, for the right person or for a wrong one. Freedom pays
    only while it helps the right person more.
    """
    return table.mean(axis=0).max(), table.max(axis=1).mean()


def _frontal(photos: fc.PhotoSet) -> fc.PhotoSet:
    return photos.where("yaw == 0")


@exercise(
    hint="`photos.where(\"split == 'probe' and yaw == 60 or split == 'enrol' and yaw == 0\")` is "
    "a set that `fc.identify` takes.",
    mistakes={
        "Those are the frontal probes. Test the ones at 60°.": (
            lambda photos: fc.identify(_frontal(photos)).accuracy
        ),
    },
)
def from_one_photo(photos: fc.PhotoSet) -> float:
    """It is well above chance and far below the result with five views. The mean head can turn
    a view a little; it cannot invent a profile or an ear. The P²CA paper's advice stands: enrol
    the whole head.
    """
    few = photos.where("split == 'probe' and yaw == 60 or split == 'enrol' and yaw == 0")
    return fc.identify(few).accuracy
