"""A simulated structured-light scanner under the paper's ten conditions; lesson 01."""

import numpy as np
from scipy.ndimage import gaussian_filter

from facecore.geometry.cloud import rotation
from facecore.geometry.raster import grid_triangles, in_view, rasterise
from facecore.simulator.heads import Person, head, model, normals, person, project, turned

CONDITIONS = {
    "frontal": (0, 0, "neutral"),
    "close": (0, 0, "neutral"),
    "left": (45, 0, "neutral"),
    "right": (-45, 0, "neutral"),
    "up": (0, 45, "neutral"),
    "down": (0, -45, "neutral"),
    "happy": (0, 0, "happy"),
    "frowning": (0, 0, "frowning"),
    "frontal again": (0, 0, "neutral"),
    "hand": (0, 0, "neutral"),
}
"""The paper's ten conditions, each with its yaw, pitch and expression."""
SHAPE, FOCAL = (260, 210), 770.0  # 1.3 mm between samples at one metre
PROJECTOR = rotation(yaw=12)  # what its pattern does not reach is not measured
STEEPEST = np.cos(np.radians(75))
NOISE, POSE_ERROR = 0.3, 4.0


def scan(
    who: Person,
    condition: str,
    rng: np.random.Generator,
    noise: float = NOISE,
    pose_error: float = POSE_ERROR,
    turn: tuple[float, float, float] = (0, 0, 0),
) -> tuple[np.ndarray, np.ndarray]:
    """Scan a person: a grid of (x, y, z) in mm with NaN for holes, and the true pose.

    `noise` is the sensor's error in mm at one metre. `pose_error` is how many degrees people miss
    a pose by, and `turn` a further (yaw, pitch, roll). The pose is a 4 by 4 matrix from the head's
    frame to the scanner's; it is there to check orientation, and no method may see it.
    """
    yaw, pitch, expression = CONDITIONS[condition]
    miss = rng.normal(0, pose_error * (1.5 if yaw or pitch else 1), 3) * [1, 1, 0.6]
    angles = tuple(np.add((yaw, pitch, 0), turn) + miss)
    distance = (750 if condition == "close" else 1000) + rng.normal(0, 25)
    shift = rng.normal(0, 6, 3) + [0, 20, 0]
    points, triangles, hair = head(who, rng, expression, angles), model().triangles, who.hair
    normal = normals(points)
    if condition == "hand":
        hand, hand_normal, hand_triangles = _hand(rng)
        triangles = np.vstack([triangles, hand_triangles + len(points)])
        points = np.vstack([points, turned(hand, angles)])
        normal = np.vstack([normal, hand_normal @ rotation(*angles).T])
        hair = np.pad(hair, (0, len(hand)))
    points += shift

    signal = normal[:, 2] * in_view(points, triangles, PROJECTOR)
    view = np.column_stack([project(points, distance, FOCAL, SHAPE), signal, hair])
    nearness, signal, hair = np.moveaxis(rasterise(view, triangles, SHAPE), -1, 0)
    patches = _smooth_noise(rng, 2.5)
    measured = signal > STEEPEST + 0.05 * patches + hair * (0.35 + 0.3 * patches)
    error = (0.95 * _smooth_noise(rng, 2) + 0.3 * rng.normal(size=SHAPE)) * (1 + 3 * hair)
    spikes = (rng.random(SHAPE) < 0.001) * rng.normal(0, 40, SHAPE)
    z = np.where(measured, 1 / nearness, np.nan)
    z += noise * (error * (z / 1000) ** 2 + spikes)

    row, column = np.indices(SHAPE)
    rays = [(column - SHAPE[1] / 2) / FOCAL, (SHAPE[0] / 2 - row) / FOCAL, -np.ones(SHAPE)]
    pose = np.eye(4)
    pose[:3, :3] = rotation(*angles)
    pose[:3, 3] = turned(np.zeros(3), angles) + shift - [0, 0, distance]
    return np.stack(rays, axis=-1) * z[..., None], pose


def _smooth_noise(rng: np.random.Generator, pixels: float) -> np.ndarray:
    field = gaussian_filter(rng.standard_normal(SHAPE, np.float32), pixels, truncate=3)
    return field / field.std()


def _hand(rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Fingers, palm and wrist as rounded rods, held over one cheek or the mouth."""
    fingers = [
        ((x, -52 - drop, 0), (9, 52, 8)) for x, drop in [(-27, 8), (-9, 0), (9, 5), (27, 22)]
    ]
    rods = [*fingers, ((0, -125, 0), (41, 52, 13)), ((50, -115, -5), (10, 40, 9))]
    rods.append(((0, -220, 0), (28, 80, 18)))
    u, v = np.meshgrid(np.linspace(0, 2 * np.pi, 16), np.linspace(0, np.pi, 16))
    ball = np.stack([np.sin(v) * np.cos(u), np.cos(v), np.sin(v) * np.sin(u)], -1).reshape(-1, 3)
    rod = ball / ((1 - ball[:, 1] ** 2) ** 2 + ball[:, 1] ** 4)[:, None] ** 0.25
    grid = grid_triangles(np.arange(len(ball)).reshape(u.shape)[:, ::-1])
    side = rng.choice([-1, 1])
    turn = rotation(-side * rng.uniform(10, 35), 0, side * rng.uniform(0, 30))
    tips = [side * rng.uniform(25, 50), rng.uniform(-50, -5), rng.uniform(42, 55)]
    points = np.vstack([(centre + rod * size) * [side, 1, 1] for centre, size in rods])
    normal = np.tile(ball * [side, 1, 1], (len(rods), 1))
    triangles = np.vstack([grid + len(ball) * i for i in range(len(rods))])
    return points @ turn.T + tips, normal @ turn.T, triangles


def raw_scan(
    seed: int,
    number: int,
    condition: str = "frontal",
    noise: float = NOISE,
    pose_error: float = POSE_ERROR,
    turn: tuple[float, float, float] = (0, 0, 0),
) -> tuple[np.ndarray, np.ndarray]:
    """One scan of the database as the scanner gave it, and its true pose: see `scanner.scan`."""
    if condition not in CONDITIONS:
        raise ValueError(f"Unknown condition {condition!r}: choose from {', '.join(CONDITIONS)}.")
    rng = np.random.default_rng([seed, number, 3, list(CONDITIONS).index(condition)])
    return scan(person(seed, number), condition, rng, noise, pose_error, turn)
