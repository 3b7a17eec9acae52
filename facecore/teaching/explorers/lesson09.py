"""Lesson 09's explorer: which patches speak for whom."""

from functools import cache

import matplotlib.pyplot as plt
import numpy as np

from facecore.experiments.patch_vote import channels, expected, nearest_yaw
from facecore.geometry.cylinder import turned
from facecore.methods.patches import patch_likeness, votes
from facecore.sources.sets import PhotoSet
from facecore.teaching import plots
from facecore.teaching.explorer import Explorer, Menu, Slider


def ballot(photos: PhotoSet) -> Explorer:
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
