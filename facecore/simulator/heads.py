"""Simulated people: the shape of a head, its expression and its pose; lesson 01.

Coordinates are millimetres from the point between the eyeballs. The constants, and the facts that
they come from, are listed in docs/simulator.md.
"""

from dataclasses import dataclass
from functools import cache, lru_cache
from types import SimpleNamespace

import numpy as np
from scipy import sparse

from facecore.geometry.cloud import rotation
from facecore.paths import DATA

ANCESTRIES = ("African", "Asian", "European")
TRAIT_SPREAD = 0.2
SKULL = np.array([0.0, 0.0, -68.0])  # a point on the head's vertical axis
NECK = np.array([0.0, -70.0, -80.0])  # the head turns about this point
EXPRESSIONS = {
    "neutral": {},
    "happy": {"mouthSmile": 1, "cheekSquint": 0.5, "mouthUpperUp": 0.3, "jawOpen": 0.12},
    "frowning": {"browDown": 1, "mouthFrown": 0.6, "noseSneer": 0.3, "eyeSquint": 0.4},
}
FIDGETS = ("mouthSmile", "mouthPress", "browInnerUp", "browDown", "eyeSquint", "eyeWide")


@cache
def model() -> SimpleNamespace:
    """The arrays of data/head.npz, and where each smoothed vertex lies on the mean head."""
    m = SimpleNamespace(**np.load(DATA / "head.npz"))
    m.triangles = m.triangles.astype(np.int32)
    m.smooth = sparse.csr_array((m.smooth_data, m.smooth_indices.astype(int), m.smooth_indptr))
    m.kinds, m.traits, m.units = (x / np.float32(10) for x in (m.kinds, m.traits, m.units))
    m.rest = (m.smooth @ m.mean).astype(float)
    m.bearing = np.degrees(np.arctan2(m.rest[:, 0], m.rest[:, 2] - SKULL[2]))
    corners = np.arange(m.triangles.size)
    m.touching = sparse.csr_array((np.ones(len(corners)), (m.triangles.ravel(), corners // 3)))
    return m


def ramp(x: np.ndarray, start: float, end: float) -> np.ndarray:
    """Rise smoothly from 0 at `start` to 1 at `end`."""
    t = np.clip((x - start) / (end - start), 0, 1)
    return t * t * (3 - 2 * t)


def normals(vertices: np.ndarray) -> np.ndarray:
    """The outward unit normal at each vertex of a head."""
    a, b, c = (vertices.take(corner, axis=0) for corner in model().triangles.T)
    n = model().touching @ np.cross(b - a, c - a)
    return n / np.sqrt(np.einsum("ij,ij->i", n, n) + 1e-12)[:, None]


@dataclass(frozen=True, eq=False)
class Person:
    """One simulated adult. Only the simulator may look inside."""

    key: tuple[int, int]
    ancestry: np.ndarray  # shares of ANCESTRIES
    male: bool
    age: float
    hairline: np.ndarray  # its height at bearings 0, 15, ..., 180 degrees from the nose
    hair: np.ndarray  # 0..1 at each vertex
    vertices: np.ndarray


def hair_cover(hairline: np.ndarray, bearing: np.ndarray, height: np.ndarray) -> np.ndarray:
    """How many millimetres above the hairline each point lies."""
    return height - np.interp(abs(bearing), np.linspace(0, 180, len(hairline)), hairline)


@lru_cache(maxsize=8)
def person(seed: int, number: int) -> Person:
    """The same seed and number give the same person, to the scanner and to the camera."""
    m, rng = model(), np.random.default_rng([seed, number])
    ancestry, male, age = rng.dirichlet([0.3] * 3), bool(rng.random() < 0.5), rng.uniform(20, 70)
    sex = rng.uniform(0.7, 1) if male else rng.uniform(0, 0.3)
    old = max(age - 25, 0) / 65
    kind = np.einsum("a,s,o,asovk->vk", ancestry, [1 - sex, sex], [1 - old, old], m.kinds)
    weights = rng.normal(0, TRAIT_SPREAD, len(m.traits))
    weights[np.char.startswith(m.trait_names, "forehead")] /= 2  # these reach 49 mm
    ends = np.maximum([weights, -weights], 0).T.astype(np.float32)
    vertices = m.smooth @ (m.mean + kind + np.einsum("te,tevk->vk", ends, m.traits))

    long = not male and rng.random() < 0.7
    front = rng.normal(64, 6) + male * old * rng.uniform(0, 40)
    temple, nape = front + rng.normal(8 * male - 4, 4), rng.uniform(-125, -85)
    sides = [-45, *[nape] * 7] if long else [-12, 10, -12, -50, -65, -72, -75, -75]
    hairline = np.array([front, front, temple, temple - 14, 22, *sides])
    hair = ramp(hair_cover(hairline, m.bearing, m.rest[:, 1]), 4, 22) * (m.parts == 0)
    hair *= (1 - m.mouth / 255) * (1 if long else 1 - m.ears / 255)
    outward = (m.rest - SKULL) * [1, 0, 1]
    outward[:, 1] = np.maximum(m.rest[:, 1] - 20, 0)
    reach = np.linalg.norm(outward / [82, 95, 92], axis=1, keepdims=True)
    lift = rng.uniform(3, 12) * outward / np.linalg.norm(outward, axis=1, keepdims=True)
    if long:  # it hangs straight down from the skull, over the ears
        lift += outward * np.clip(1 / reach - 1, -0.1, 0.45)
    return Person(
        (seed, number), ancestry, male, age, hairline, hair, vertices + hair[:, None] * lift
    )


def head(
    who: Person,
    rng: np.random.Generator,
    expression: str = "neutral",
    angles: tuple[float, float, float] = (0, 0, 0),
) -> np.ndarray:
    """The vertices of a person making a face, turned by (yaw, pitch, roll) on still shoulders."""
    m, strength = model(), rng.uniform(0.4, 1)
    fidgets = zip(FIDGETS, abs(rng.normal(0, 0.1, len(FIDGETS))), strict=True)
    meant = [(unit, strength * weight) for unit, weight in EXPRESSIONS[expression].items()]
    moved = np.zeros_like(m.mean)
    for unit, weight in [*fidgets, *meant]:
        for offsets in m.units[np.char.startswith(m.unit_names, unit)]:  # left and right
            moved += np.float32(weight * rng.uniform(0.85, 1.15)) * offsets
    vertices = who.vertices + m.smooth @ moved
    follows = ramp(m.rest[:, 1] + 0.4 * m.rest[:, 2], -185, -130)[:, None]
    return vertices + follows * (turned(vertices, angles) - vertices)


def turned(points: np.ndarray, angles: tuple[float, float, float]) -> np.ndarray:
    """Where points on the head go when it turns by (yaw, pitch, roll)."""
    return (points - NECK) @ rotation(*angles).T + NECK


def project(
    points: np.ndarray, distance: float, focal: float, shape: tuple[int, int]
) -> np.ndarray:
    """(column, row, nearness) in a pinhole view from `distance` along z; nearness is 1 / range."""
    nearness = 1 / (distance - points[:, 2])
    column = shape[1] / 2 + focal * points[:, 0] * nearness
    return np.column_stack([column, shape[0] / 2 - focal * points[:, 1] * nearness, nearness])


def subject(number: int) -> str:
    """What a simulated person is called in a set's `meta`."""
    return f"s{number:03d}"


def check_settings(seed: int, noise: float, pose_error: float) -> None:
    """Refuse settings that no simulated sensor can have."""
    if not isinstance(seed, int | np.integer) or seed < 0:
        raise ValueError(f"The seed must be a whole number, 0 or more, not {seed!r}.")
    if not (0 <= noise < np.inf and 0 <= pose_error < np.inf):
        raise ValueError(f"noise and pose_error must be 0 or more, not {noise} and {pose_error}.")
