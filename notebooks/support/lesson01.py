"""Lesson 01's figures, explorers and exercises."""

import matplotlib.pyplot as plt
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle

import facecore as fc
from facecore.steps import (
    CONDITIONS,
    WINDOW,
    Oriented,
    fill,
    in_face,
    moved,
    orient,
    raw_scan,
    rotation,
    template_points,
    thin,
)
from facecore.teaching import Explorer, Menu, Slider, exercise, plots

HOLES = plt.get_cmap("gray").with_extremes(bad=plots.SKY)
WITH_HOLES: dict = {"cmap": HOLES, "vmin": 0, "vmax": 1}
STEPS = ("raw scan", "turned to face us", "the paper's window", "holes filled")


def seen(grid: np.ndarray) -> np.ndarray:
    """A raw scan, shaded, as its scanner saw it."""
    return plots.shade(grid[..., 2], mm_per_pixel=1.3)


def draw_steps(axes: list[Axes], grid: np.ndarray, face: Oriented | None) -> None:
    """Draw the four `STEPS` of one scan, or only the first if it was rejected."""
    plots.picture(axes[0], seen(grid))
    if face:
        window, (_, rows, columns) = face.wide[WINDOW], WINDOW
        plots.picture(axes[1], plots.shade(face.wide), **WITH_HOLES)
        box = Rectangle((columns.start - 0.5, rows.start - 0.5), *window.shape[::-1], fill=False)
        axes[1].add_patch(box).set(color=plots.ORANGE, linewidth=1.5)
        plots.picture(axes[2], plots.shade(window), **WITH_HOLES)
        plots.picture(axes[3], plots.shade(fill(window)))


def _four_panels() -> tuple[Figure, list[Axes]]:
    figure, axes = plt.subplots(1, 4, figsize=(plots.WIDTH, 3.3), width_ratios=[81, 75, 57, 57])
    for panel, title in zip(axes, STEPS, strict=True):
        panel.set_title(title)
    return figure, list(axes)


def steps(grid: np.ndarray) -> Figure:
    """One scan's road from points to a depth map."""
    figure, axes = _four_panels()
    draw_steps(axes, grid, orient(grid))
    return figure


def profiles(clouds: dict[str, np.ndarray]) -> Figure:
    """Clouds in the template's frame, seen from the side over the template's profile."""
    figure, axes = plt.subplots(1, len(clouds), figsize=(plots.WIDTH, 3.3), sharey=True)
    outline = template_points()[abs(template_points()[:, 0]) < 1.5]
    for panel, (title, points) in zip(axes, clouds.items(), strict=True):
        panel.plot(points[:, 2], points[:, 1], ".", ms=1, alpha=0.5, label="scan")
        panel.plot(outline[:, 2], outline[:, 1], ".", ms=2, label="template")
        panel.set(title=title, xlabel="z (mm)", xlim=(-140, 60), ylim=(-120, 140), aspect=1)
    axes[0].set_ylabel("y (mm)")
    axes[-1].legend(loc="upper left", markerscale=5, handletextpad=0, borderpad=0)
    return figure


def face_points(grid: np.ndarray) -> np.ndarray:
    """About a thousand points of the face in a scan, oriented: something to try ICP on."""
    points = thin(moved(grid[np.isfinite(grid[..., 2])], orient(grid).pose), 5)
    return points[in_face(points) > 0.5]


def capture() -> Explorer:
    """Scan a person in any pose, and follow the scan to its depth map; lesson 01."""
    figure, axes = _four_panels()

    def draw(person: int, condition: str, yaw: int, pitch: int, roll: int, noise: float) -> str:
        grid, _ = raw_scan(0, person, condition, noise, turn=(yaw, pitch, roll))
        try:
            face = orient(grid, mm_per_unit=1)
        except ValueError as reason:
            draw_steps(axes, grid, None)
            return f"Rejected: {str(reason).split(':')[0].split(';')[0]}"
        draw_steps(axes, grid, face)
        measured = np.isfinite(face.wide[WINDOW]).mean()
        return f"Likeness to a face {face.likeness:.1f}; {measured:.0%} of the window was measured"

    return Explorer(
        figure,
        draw,
        "A raw scan, the face turned forwards, its window with holes, and the filled depth map.",
        "simulated",
        person=Slider("person", range(100), 2),
        condition=Menu("condition", CONDITIONS),
        yaw=Slider("yaw (degrees)", range(-120, 121, 10), 30),
        pitch=Slider("pitch (degrees)", range(-60, 61, 10), 0),
        roll=Slider("roll (degrees)", range(-60, 61, 10), 20),
        noise=Slider("noise (mm)", [0, 0.3, 0.5, 1, 2, 3, 5, 8], 0.3),
    )


_POINTS = np.random.default_rng(1).normal(0, 40, (5, 3))


@exercise(
    hint="Undo the steps in reverse order: first the shift, then the turn. Rᵀ undoes R.",
    mistakes={
        "That applies the motion again.": lambda moved, R, t: moved @ R.T + t,
        "Take the shift off first, and then turn back.": lambda moved, R, t: moved @ R - t,
        "That turns further the same way. For rows, `@ R` undoes `@ R.T`.": (
            lambda moved, R, t: (moved - t) @ R.T
        ),
    },
    cases=[(_POINTS, rotation(30, 10, -20), np.array([5.0, -8, 20]))],
)
def undo(moved: np.ndarray, R: np.ndarray, t: np.ndarray) -> np.ndarray:
    """A rotation's inverse is its transpose, so nothing needs inverting."""
    return (moved - t) @ R


@exercise(
    hint="`np.isnan(z)` finds the holes, `z[:, ::-1]` is the mirror image, and `np.where` chooses.",
    mistakes={
        "That mirrors top and bottom. Columns are axis 1.": (
            lambda z: np.where(np.isnan(z), z[::-1], z)
        ),
        "Nothing was filled. NaN equals nothing, not even NaN: use `np.isnan`.": lambda z: z,
        "Measured pixels must stay as they are.": lambda z: np.fmax(z, z[:, ::-1]),
        "That is the whole mirror image. Use it only in the holes.": lambda z: z[:, ::-1],
    },
    cases=[(np.array([[np.nan, 2, 3, 4], [5, np.nan, np.nan, 8], [9, 10, np.nan, 12]]),)],
)
def mirror_fill(z: np.ndarray) -> np.ndarray:
    """This works because orientation puts the face's mirror plane down the middle of the map.

    It cannot help where both sides are hidden, as they are under the nose in a `down` scan.
    """
    return np.where(np.isnan(z), z[:, ::-1], z)


def _counts(subjects: list[str]) -> np.ndarray:
    return np.unique(subjects, return_counts=True)[1]


@exercise(
    hint="`np.unique(subjects, return_counts=True)` says how many scans each person has.",
    mistakes={
        "You counted each pair twice, once in each order.": (
            lambda subjects: _counts(subjects) @ (_counts(subjects) - 1)
        ),
        "A scan does not make a pair with itself.": (
            lambda subjects: _counts(subjects) @ (_counts(subjects) + 1) // 2
        ),
        "That is every pair, strangers included.": (
            lambda subjects: len(subjects) * (len(subjects) - 1) // 2
        ),
    },
    cases=[(list("abacab"),), (list("abc"),), (list("aaaab"),)],
)
def genuine_pairs(subjects: list[str]) -> int:
    """A person with n scans gives n(n - 1)/2 pairs.

    Genuine pairs grow with the number of people and impostor pairs with its square, so in any
    large test nearly all pairs are impostors. Always answering "different people" is then nearly
    always right, and useless. That is why lesson 04 counts the two kinds of error apart.
    """
    _, n = np.unique(subjects, return_counts=True)
    return np.sum(n * (n - 1) // 2)


def _holes(maps: np.ndarray, scans: fc.ScanSet) -> float:
    return np.isnan(maps[scans.meta["condition"].isin(["left", "right"])]).mean()


@exercise(
    hint="`scans.wide[WINDOW]` is the window before filling. Choose rows with `.isin([...])`.",
    mistakes={
        "`scans.depth` is already filled. Use `scans.wide`.": lambda scans: 0.0,
        "That is the whole wide map. Cut the window first.": lambda s: _holes(s.wide, s),
        "That is the measured share.": lambda scans: 1 - _holes(scans.wide[WINDOW], scans),
        "Give a fraction, not a percentage.": lambda scans: 100 * _holes(scans.wide[WINDOW], scans),
        "That is all ten conditions.": lambda scans: np.isnan(scans.wide[WINDOW]).mean(),
    },
    tolerance=0.005,
)
def invented_share(scans: fc.ScanSet) -> float:
    """The far side of the nose and the cheek behind it are guessed, however good the pose is.

    The paper's method cannot tell those pixels from measured ones. Lesson 08's can.
    """
    turned = scans.meta["condition"].isin(["left", "right"])
    return np.isnan(scans.wide[WINDOW][turned]).mean()
