"""A simulated camera with the P²CA paper's three lights, and one that circles a head; lesson 05."""

from functools import lru_cache

import numpy as np
from scipy.ndimage import gaussian_filter

from facecore.geometry.cloud import rotation
from facecore.geometry.raster import in_view, rasterise
from facecore.photos.crop import LUMA, exposed
from facecore.photos.cylinder import COLUMNS, unwrap
from facecore.simulator.colouring import colours, surface
from facecore.simulator.heads import SKULL, Person, head, model, normals, person, project

# light: (the room's share, the lamp's share, the lamp's degrees to the left, and up)
LIGHTS = {
    "natural": (0.65, 0.35, 0, 35),
    "side": (0.22, 1.15, 45, 10),
    "frontal": (0.35, 0.85, -10, 10),
}
SHAPE, DISTANCE, FOCAL = (272, 272), 1500.0, 1130.0  # about 1.2 mm a pixel on the face
BACKDROP = np.array([0.5, 0.56, 0.62])
GAMMA = 2.2
NOISE, POSE_ERROR = 0.01, 3.0


@lru_cache(maxsize=4)
def dressed(who: Person, sitting: int) -> np.ndarray:
    """The person's `surface` in that day's shirt."""
    return surface(who, np.random.default_rng([*who.key, 2, sitting]).uniform(0.15, 0.6, 3) ** 2)


def shading(normal: np.ndarray, lit: np.ndarray, light: str) -> np.ndarray:
    """The light that falls on each vertex: the open sky of the room, and the lamp where `lit`."""
    room, lamp, left, up = LIGHTS[light]
    sky = (model().openness / 255) ** 0.7 * (0.9 + 0.1 * normal[:, 1])
    return room * sky + lamp * lit * np.maximum(normal @ rotation(left, up)[:, 2], 0)


def photograph(
    who: Person,
    yaw: float,
    light: str,
    rng: np.random.Generator,
    sitting: int = 0,
    noise: float = NOISE,
    pose_error: float = POSE_ERROR,
) -> np.ndarray:
    """A colour photo in 0..1 of a person on a swivel chair, in front of a plain wall.

    `noise` is the sensor's, and `pose_error` how many degrees people miss a pose by.
    """
    triangles, miss = model().triangles, rng.normal(0, pose_error, 3) * [1, 1, 0.6]
    expression = "happy" if rng.random() < 0.15 else "neutral"
    points = (head(who, rng, expression, tuple(miss)) - SKULL) @ rotation(yaw).T
    points += rng.normal(0, [6, 6, 40]) + [0, 6, 0]
    normal, lamp = normals(points), rotation(*LIGHTS[light][2:])
    lit = in_view(points, triangles, lamp.T)
    halfway = lamp[:, 2] + [0, 0, 1]
    gloss = np.maximum(normal @ halfway / np.linalg.norm(halfway), 0) ** 30
    gloss *= 0.06 * LIGHTS[light][1] * lit * (1 - 0.7 * who.hair)

    where = project(points, DISTANCE, FOCAL, SHAPE)
    values = np.column_stack([where, shading(normal, lit, light), gloss, dressed(who, sitting)])
    view = rasterise(values, triangles, SHAPE)
    on_person = view[..., 0] > 0
    seen = view[on_person]
    wall = np.linspace(1.05, 0.9, SHAPE[0])[:, None, None] * BACKDROP * rng.normal(1, 0.05)
    image = np.broadcast_to(wall, (*SHAPE, 3)).astype(np.float32)
    image[on_person] = colours(who, seen[:, 3:]) * seen[:, 1:2] + seen[:, 2:3]

    image = gaussian_filter(image, (0.55, 0.55, 0)) * np.float32(rng.lognormal(0, 0.15))  # exposure
    image = image ** np.float32(1 / GAMMA) + noise * rng.standard_normal((*SHAPE, 1), np.float32)
    return np.round(255 * np.clip(image, 0, 1)) / 255


def raw_photo(
    seed: int,
    number: int,
    yaw: float = 0,
    light: str = "natural",
    sitting: int = 1,
    noise: float = NOISE,
    pose_error: float = POSE_ERROR,
) -> np.ndarray:
    """One colour photo of the database as the camera gave it."""
    shot = [sitting, round(yaw) % 360, list(LIGHTS).index(light)]
    rng = np.random.default_rng([seed, number, 4, *shot])
    return photograph(person(seed, number), yaw, light, rng, sitting, noise, pose_error)


def unwrapped_head(seed: int, number: int, columns: int = COLUMNS) -> tuple[np.ndarray, np.ndarray]:
    """What a scanner that circles a person records: a grey texture, and its radii in mm.

    The head is scaled as a crop is, so that its features have the mean head's heights.
    """
    who, (x, y, z) = person(seed, number), model().rest.T
    features = (abs(x) < 48) & (y > -105) & (y < 20) & (z > -8)
    theirs, ours = who.vertices[features], model().rest[features]
    scaled = (who.vertices - theirs.mean(0)) * ours[:, 1].std() / theirs[:, 1].std() + ours.mean(0)
    normal, outward = normals(scaled), np.arctan2(x, z + 60)
    ahead = np.sum(normal[:, ::2] * np.c_[np.sin(outward), np.cos(outward)], axis=1)
    light = shading(np.c_[0 * ahead, normal[:, 1], ahead], np.ones(len(x)), "natural")
    view = unwrap(scaled, model().triangles, np.c_[light, dressed(who, 1)], columns)
    rows = np.nan_to_num(view).reshape(-1, view.shape[2])
    grey = (colours(who, rows[:, 2:]) * rows[:, 1:2]).clip(0, 1) ** (1 / GAMMA) @ LUMA
    return exposed(grey.reshape(view.shape[:2])), np.nan_to_num(view[..., 0], nan=60)
