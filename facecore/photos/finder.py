"""Finding a face in a photo: where it is, how large, how tilted and how far turned; lesson 05.

Linear templates of edge directions propose places, and linear corrections then walk each place
onto the face. tools/build_finder.py fits both to drawings of simulated heads.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from PIL import Image
from scipy.ndimage import map_coordinates

from facecore.paths import DATA
from facecore.photos.edges import edge_channels

CROP_CENTRE = np.array([0.0, -25.0, -24.0])  # of every window, in mm from between the eyeballs
YAWS = np.linspace(0, 90, 5)  # each has its own weights; a mirror gives the other side
Window = tuple[tuple[int, int], float]  # (rows, columns), and mm a pixel
COARSE, FINE, AROUND = ((48, 44), 4.0), ((72, 68), 2.6), ((36, 36), 8.5)
CELL = 4
STEP = 2**0.25  # from one size of the photo to the next


class Place(NamedTuple):
    """Where a head's centre is in a photo, its pixels a millimetre, and its angles in degrees."""

    x: float
    y: float
    scale: float
    roll: float
    yaw: float

    @property
    def side(self) -> float:
        """1 if the nose points to the image's left, else -1."""
        return np.copysign(1, self.yaw)

    def pixels(self, right: np.ndarray, down: np.ndarray) -> np.ndarray:
        """The photo's (y, x) at so many millimetres from the centre."""
        z = (right + 1j * down) * self.scale * np.exp(1j * np.radians(self.roll))
        return np.array([self.y + z.imag, self.x + z.real])

    def moved(self, right: float, down: float, growth: float, roll: float, yaw: float) -> "Place":
        """The place after a correction that was worked out with the nose to the left."""
        side = self.side
        y, x = self.pixels(np.array(side * right), np.array(down))
        return Place(x, y, self.scale * np.exp(growth / 100), self.roll + side * roll, side * yaw)


class Pyramid:
    """A grey photo at every size, each made when first needed."""

    def __init__(self, grey: np.ndarray) -> None:
        self.size = np.array(grey.shape[::-1])
        self._levels = {0: Image.fromarray(grey.astype(np.float32))}
        self._cells: dict[int, np.ndarray] = {}

    def level(self, k: int) -> Image.Image:
        """The photo, `STEP ** k` times smaller."""
        if k not in self._levels:
            width, height = np.maximum(self.size / STEP**k, 1).round().astype(int)
            source = self.level(max(k // 4 * 4 - 4, 0))
            self._levels[k] = source.resize((width, height), Image.Resampling.BILINEAR)
        return self._levels[k]

    def cells(self, k: int) -> np.ndarray:
        """The edges of a level, with a margin of two cells."""
        if k not in self._cells:
            padded = np.pad(np.asarray(self.level(k)), 2 * CELL, mode="edge")
            self._cells[k] = edge_channels(padded, CELL)
        return self._cells[k]

    def window(self, place: Place, shape: tuple[int, int], pixel: float) -> np.ndarray:
        """An upright cut around a place, at `pixel` mm a pixel."""
        level = self.level(max(int(np.log(place.scale * pixel) / np.log(STEP)) - 1, 0))
        shrink = (level.size / self.size)[::-1, None, None]
        where = (place.pixels(*grid(shape, pixel)) + 0.5) * shrink - 0.5
        return map_coordinates(np.asarray(level), where, order=1, mode="nearest")


@cache
def grid(shape: tuple[int, int], pixel: float) -> np.ndarray:
    """How many millimetres to the right of a window's centre, and below it, each pixel lies."""
    return (np.indices(shape) - (np.array(shape)[:, None, None] - 1) / 2)[::-1] * pixel


@cache
def weights() -> dict[str, np.ndarray]:
    """The arrays of data/finder.npz."""
    return {name: x.astype(np.float32) for name, x in np.load(DATA / "finder.npz").items()}


def describe(photo: Pyramid, place: Place, *windows: Window) -> np.ndarray:
    """The edges in windows around a place, mirrored so that the nose points left, and then a 1."""
    cuts = (photo.window(place, *window)[:, :: int(place.side)] for window in windows)
    return np.concatenate([*(edge_channels(cut, CELL).ravel() for cut in cuts), [1]], dtype="f")


def shares(yaw: float) -> np.ndarray:
    """How much each of `YAWS` has to say about a head at this yaw."""
    return np.maximum(1 - abs(YAWS - min(abs(yaw), 90)) / YAWS[1], 0).astype(np.float32)


def propose(
    photo: Pyramid,
    templates: np.ndarray,
    scales: tuple[float, float],
    least: float = -np.inf,
    taken: tuple[float, float, float] | None = None,
) -> list[Place]:
    """The best place for each yaw, between two scales, by sliding templates; the best first.

    A place must score above `least`, and lie outside the circle (x, y, radius) that is `taken`.
    """
    (rows, columns), pixel = COARSE
    left = templates[:, :-1].reshape(len(YAWS), rows // CELL, columns // CELL, -1)
    mirrored = np.roll(left[:, :, ::-1, ::-1], 5, axis=-1)  # direction d becomes 180° - d
    filters = np.concatenate([left, mirrored]).reshape(2 * len(YAWS), -1)
    found = []
    first, last = np.round(np.log(np.multiply(scales, pixel)) / np.log(STEP)).astype(int)
    for k in range(first, last + 1):
        cells = photo.cells(k)
        if cells.shape[0] < rows // CELL or cells.shape[1] < columns // CELL:
            break
        views = sliding_window_view(cells, (rows // CELL, columns // CELL, cells.shape[2]))
        scores = views.reshape(-1, filters.shape[1]) @ filters.T + np.tile(templates[:, -1], 2)
        if scores.max() <= least:
            continue
        corners = np.indices(views.shape[:2]).reshape(2, -1)[::-1].T
        middles = (corners - 2) * CELL + [columns / 2, rows / 2]
        x, y = (middles * photo.size / photo.level(k).size - 0.5).T
        if taken:
            scores[np.hypot(x - taken[0], y - taken[1]) < taken[2]] = -np.inf
        for yaw, score in zip([*YAWS, *-YAWS], scores.T, strict=True):
            best = score.argmax()
            if score[best] > least:
                found.append((score[best], Place(x[best], y[best], STEP**k / pixel, 0.0, yaw)))
    return [place for _, place in sorted(found, reverse=True)]


def correct(photo: Pyramid, place: Place, stages: np.ndarray) -> Place:
    """Walk a place onto the face: each stage looks at the edges and says how far off it is."""
    for stage in stages:
        place = place.moved(*shares(place.yaw) @ (stage @ describe(photo, place, FINE)))
    return place


def face_score(photo: Pyramid, place: Place) -> float:
    """About 1 for a well-placed face, and about 0 for anything else."""
    return float(shares(place.yaw) @ weights()["judge"] @ describe(photo, place, FINE, AROUND))
