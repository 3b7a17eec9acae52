"""Rebuild finder.npz, the weights that find a face in a photo: `python -m tools.build_finder`.

They are fitted to drawings of simulated heads, under a seed that no experiment uses. The drawings
are roughened with fringes, glasses, blotches and clutter, so that the weights carry over to real
photos. No real face is involved.
"""

import numpy as np
from PIL import Image, ImageDraw
from scipy.linalg import solve
from scipy.ndimage import gaussian_filter, grey_closing, grey_opening

from facecore.geometry.cloud import rotation
from facecore.geometry.raster import rasterise
from facecore.paths import DATA
from facecore.photos import cylinder, finder
from facecore.photos.finder import (
    AROUND,
    COARSE,
    CROP_CENTRE,
    FINE,
    Place,
    Pyramid,
    describe,
    shares,
)
from facecore.simulator import colouring, heads

SEED, PEOPLE, VIEWS = 9000, 320, 8
SIZE, SCALE = 176, 0.55  # of a drawing: pixels, and pixels a millimetre
rng = np.random.default_rng(SEED)


def blotches(rows: float, columns: float) -> np.ndarray:
    """A random field of unit spread, with features of about this size."""
    coarse = rng.standard_normal((int(SIZE / rows) + 2, int(SIZE / columns) + 2), np.float32)
    return np.asarray(Image.fromarray(coarse).resize((SIZE, SIZE), Image.Resampling.BICUBIC))


def clutter(shapes: int) -> np.ndarray:
    """A wall with discs, boxes and lines on it."""
    wall = Image.new("F", (2 * SIZE, 2 * SIZE), rng.uniform(0.1, 1) ** 0.5)
    pen = ImageDraw.Draw(wall)
    for size in np.sort(6 / rng.uniform(0.03, 1, shapes))[::-1]:
        middle, half = rng.uniform(0, 2 * SIZE, 2), size * rng.uniform(0.3, 1, 2)
        draw = (pen.ellipse, pen.ellipse, pen.rectangle, pen.line)[rng.integers(4)]
        draw([*middle - half, *middle + half], fill=rng.random())
    return np.asarray(wall.reduce(2))


def true_place(seen: np.ndarray, yaw: float) -> Place:
    """The place that best lays the mean head's features on these. Only heights set the scale."""
    x, y, z = heads.model().rest.T
    features = (abs(x) < 48) & (y > -105) & (y < 20) & (z > -8) & (x > min(abs(yaw) - 90, 0))
    mean = (heads.model().rest[features] - CROP_CENTRE) @ rotation(yaw).T
    ours, theirs = mean[:, 0] - 1j * mean[:, 1], seen[features, 0] + 1j * seen[features, 1]
    roll = np.angle(np.vdot(ours - ours.mean(), theirs - theirs.mean()))
    scale = (theirs * np.exp(-1j * roll)).imag.std() / ours.imag.std()
    middle = theirs.mean() - scale * np.exp(1j * roll) * ours.mean()
    return Place(middle.real, middle.imag, scale, np.degrees(roll), yaw)


def reshaped(points: np.ndarray) -> np.ndarray:
    """A head with other proportions, and above all another nose, than the model would give it."""
    x, y, z = heads.model().rest.T
    nose = np.exp(-((x / 16) ** 2) - ((y + 32) / 20) ** 2) * (z > 10)
    points = points + np.outer(nose, [0, rng.normal(-1.5, 3), rng.normal(3, 4)])
    points[:, 1] += np.interp(y, [-110, -65, -40, 0, 15], rng.normal(0, [4, 2.5, 2, 0, 2]))
    return points * rng.normal(1, [0.04, 0.02, 0.05])


def drawing(who: heads.Person, surface: np.ndarray, yaw: float) -> tuple[np.ndarray, Place]:
    """A rough grey picture of a person, and the true place of the face in it."""
    mood = rng.choice(["neutral", "happy", "frowning"], p=[0.55, 0.4, 0.05])
    pitch, roll, distance = rng.normal(0, 7), rng.normal(0, 3), rng.uniform(700, 2500)
    points = heads.turned(reshaped(heads.head(who, rng, mood)), (0, pitch, roll))
    points = (points - CROP_CENTRE) @ rotation(yaw).T
    seen = heads.project(points, distance, SCALE * distance, (SIZE, SIZE))
    lamp, room = rotation(rng.normal(0, 35), rng.normal(20, 20))[:, 2], rng.uniform(0.1, 0.9)
    light = room * (heads.model().openness / 255) ** rng.uniform(0.5, 2)
    light += (1 - room) * np.maximum(heads.normals(points) @ lamp, 0)
    view = rasterise(np.c_[seen, light, surface], heads.model().triangles, (SIZE, SIZE))
    on = view[..., 0] > 0
    x, y, z = np.nan_to_num(view[..., 2:5], nan=999).transpose(2, 0, 1)
    skin = np.zeros((SIZE, SIZE))
    skin[on] = (colouring.colours(who, view[on, 2:]).mean(1) * view[on, 1]) ** 0.45
    skin *= rng.uniform(0.3, 0.85) / np.percentile(skin[on], 85)
    skin *= 1 - rng.uniform(0, 0.6) * np.exp(-(((abs(x) - 31) / 16) ** 2) - ((y - 1) / 7) ** 2)
    if mood == "happy" and rng.random() < 0.6:  # teeth
        skin[(np.hypot(x / rng.uniform(16, 23), (y + 70) / rng.uniform(2, 5)) < 1) & (z > -10)] = (
            0.75
        )
    fold = abs(x) - np.interp(y, [-80, -60, -35], [36, 33, 18])
    skin *= 1 - rng.uniform(0, 0.3) * np.exp(-((fold / 3) ** 2) - ((y + 55) / 20) ** 4) * (z > -20)

    if rng.random() < 0.15:  # a moustache, and a beard of any width
        beard = (abs(y + 55) < 6) & (abs(x) < 27) | (abs(y + 105) < 20) & (
            abs(x) < rng.uniform(0, 60)
        )
        skin *= 1 - gaussian_filter(beard * rng.uniform(0.2, 0.7), 1) * (1 + 0.3 * blotches(2, 2))

    hair = rng.uniform(0.05, 0.5) * np.exp(0.3 * blotches(rng.uniform(2, 14), 2))
    edge = 6 * blotches(25, 6) + 10 * blotches(50, 50)
    covered = (y + edge - rng.uniform(0, 0.8) * np.minimum(z, 0) > rng.uniform(15, 130)) & on
    covered |= z + edge < rng.uniform(-190, -25)
    wall = clutter(rng.choice([0, 0, 5, 80]))
    mane = gaussian_filter(1.0 * (on & (covered | (z < -60)) & (y > rng.uniform(-150, 30))), 9)
    wall = np.where(mane + 0.04 * blotches(6, 4) > rng.uniform(0.1, 0.9), hair, wall)
    if rng.random() < 0.3 and yaw < 70:  # full hair, which also shows beyond the far cheek
        full = gaussian_filter(1.0 * (on & (z < -10) & (y > rng.uniform(-120, 0))), 10)
        wall = np.where(full + 0.05 * blotches(5, 5) > rng.uniform(0.04, 0.25), hair, wall)
    picture = Image.fromarray(np.where(on, np.where(covered, hair, skin), wall).astype("f"))
    if rng.random() < 0.2:  # glasses
        turn, pen, ink = np.linspace(0, 2 * np.pi, 20), ImageDraw.Draw(picture), rng.random() ** 2
        rim = np.c_[32 + 24 * np.cos(turn), rng.uniform(12, 20) * np.sin(turn) - 3, 0 * turn + 27]
        for line in (rim, rim * [-1, 1, 1], np.array([[56, 3, 27], [72, 3, 15], [78, 0, -75]])):
            line = (heads.turned(line, (0, pitch, roll)) - CROP_CENTRE) @ rotation(yaw).T
            flat = heads.project(line, distance, SCALE * distance, (SIZE, SIZE))[:, :2]
            pen.line(flat.ravel().tolist(), ink, int(rng.integers(1, 3)))
    stains = sum(rng.uniform(0, 0.06) * blotches(size, size) for size in (2, 4, 8, 16, 32))
    picture = gaussian_filter(picture * np.exp(stains * on), rng.uniform(0.4, 0.9))
    picture += rng.normal(0, rng.uniform(0, 0.015), picture.shape)
    return picture.clip(0, 1).astype(np.float16), true_place(seen, yaw)


def error(place: Place, truth: Place) -> np.ndarray:
    """The correction that `Place.moved` needs to reach the truth."""
    side = place.side
    z = complex(truth.x - place.x, truth.y - place.y) / place.scale
    z *= np.exp(-1j * np.radians(place.roll))
    growth, roll = 100 * np.log(truth.scale / place.scale), truth.roll - place.roll
    return np.array([side * z.real, z.imag, growth, side * roll, side * truth.yaw])


def nudged(truth: Place, amount: float) -> Place:
    """A place that misses the truth as a proposal might (amount 1), or by less."""
    miss = rng.normal(0, amount * np.array([9, 9, 10, 7, 16]))
    return truth.moved(*miss[:4], abs(truth.yaw) + miss[4])


def ridge(x: np.ndarray, y: np.ndarray, weight: np.ndarray, penalty: float) -> np.ndarray:
    """Weighted ridge regression from x, whose last column is ones, to y."""
    weighted = x.T * (weight / weight.sum())
    penalties = np.diag(np.append(np.full(x.shape[1] - 1, penalty, np.float32), np.float32(0)))
    return solve(np.float64(weighted @ x + penalties), weighted @ y, assume_a="pos").T.astype("f")


def fit(examples: list[tuple], windows: tuple, penalty: float) -> np.ndarray:
    """Weights from edges to answers, for each of YAWS. An example is (photo, place, answer).

    Where the answers are 1 for a face and 0 for none, examples that are beyond doubt are dropped
    and the fit repeated, so that it attends to the hard ones.
    """
    edges = np.array([describe(photo, place, *windows) for photo, place, _ in examples])
    answers = np.array([answer for *_, answer in examples], np.float32)
    fitted = []
    for share in np.transpose([shares(place.yaw) for _, place, _ in examples]):
        x, y, weight = edges[share > 0], answers[share > 0], share[share > 0]
        slopes = ridge(x, y, weight, penalty)
        for _ in range(3 if y.ndim == 1 else 0):
            hard = np.where(y > 0, x @ slopes < 1, x @ slopes > 0)
            slopes = ridge(
                x[hard], y[hard], weight[hard], penalty * weight.sum() / weight[hard].sum()
            )
        fitted.append(slopes)
    return np.array(fitted)


def drawings() -> list[tuple[np.ndarray, Place]]:
    """Each person at several yaws, and last from behind."""
    made = []
    for number in range(PEOPLE):
        who = heads.person(SEED, number)
        surface = colouring.surface(who, rng.random(3) ** 2)
        yaws = [*rng.uniform(-12, 104, VIEWS), rng.uniform(150, 210)]
        made += [drawing(who, surface, yaw) for yaw in yaws]
    return made


def fit_stages(faces: dict[Pyramid, Place]) -> np.ndarray:
    """Corrections for ever smaller misses."""
    stages = []
    for amount in (1.2, 0.7, 0.4, 0.25):
        tries = [(photo, nudged(faces[photo], amount)) for photo in [*faces] * 4]
        stages.append(fit([(p, at, error(at, faces[p])) for p, at in tries], (FINE,), 0.03))
    return np.array(stages)


def fit_judges(faces: dict[Pyramid, Place], blanks: list[Pyramid], stages: np.ndarray) -> dict:
    """The templates and the judge, each refitted with what fooled it."""

    def wrong(photo: Pyramid, at: Place) -> bool:
        if photo not in faces:
            return True
        miss = error(at, faces[photo]) - [0, 0, 0, 0, abs(at.yaw)]
        return bool(np.linalg.norm(miss / [22, 18, 30, 40, 50]) > 1)

    def anywhere() -> Place:
        x, y = rng.uniform(30, SIZE - 30, 2)
        return Place(x, y, np.exp(rng.uniform(-2.3, -0.3)), 0, rng.uniform(-99, 99))

    misses = [(p, anywhere()) for p in [*faces, *blanks] * 2]
    misses = [(p, at, 0) for p, at in misses if wrong(p, at)]
    rough = [(photo, nudged(faces[photo], 0.5), 1) for photo in [*faces] * 3] + misses
    exact = [(photo, nudged(faces[photo], 0.2), 1) for photo in [*faces] * 2] + misses
    for half in (0, 1):
        templates = fit(rough, (COARSE,), 0.01)
        for photo in [*faces, *blanks][half::2]:
            lures = [at for at in finder.propose(photo, templates, (0.17, 0.8)) if wrong(photo, at)]
            rough += [(photo, at, 0) for at in lures[:12:3]]
            settled = [finder.correct(photo, at, stages[:3]) for at in lures[:12:3]]
            exact += [(photo, at, 0) for at in settled if wrong(photo, at)]
    return {"templates": fit(rough, (COARSE,), 0.01), "judge": fit(exact, (FINE, AROUND), 0.03)}


def train(made: list[tuple[np.ndarray, Place]]) -> dict[str, np.ndarray]:
    """All the arrays of finder.npz."""
    faces = {Pyramid(image): truth for image, truth in made if truth.yaw < 120}
    others = [image for image, truth in made if truth.yaw >= 120]
    others += [clutter(rng.choice([1, 3, 20, 100, 400])) for _ in range(PEOPLE)]
    others += [0.5 + 0.15 * blotches(*rng.uniform(1, 25, 2)) for _ in range(PEOPLE // 3)]
    stages = fit_stages(faces)
    judges = fit_judges(faces, [Pyramid(image) for image in others], stages)
    return {"stages": stages, "radii": radii(), **judges}


def radii() -> np.ndarray:
    """The mean head's distance from the cylinder's axis, with ears and eye sockets smoothed."""
    m = heads.model()
    radius = cylinder.unwrap(m.rest, m.triangles, np.empty((len(m.rest), 0)), cylinder.WIDEST)[
        ..., 0
    ]
    front = (
        abs(cylinder.bearings(cylinder.WIDEST)) < 70
    )  # where the lips part there is a gap to close
    radius = np.where(front, grey_closing(np.nan_to_num(radius), (5, 1)), radius)
    radius = np.where(front, radius, grey_opening(radius, (1, 31)))
    return gaussian_filter(radius, 1.5, mode="nearest")


if __name__ == "__main__":
    arrays = {name: x.astype(np.float16) for name, x in train(drawings()).items()}
    np.savez_compressed(DATA / "finder.npz", **arrays)
