"""The colours of a simulated person: skin, hair, brows, eyes, lips and small marks; lesson 05."""

from functools import lru_cache

import numpy as np
from scipy.ndimage import gaussian_filter

from facecore.simulator.heads import SKULL, Person, hair_cover, model, ramp

# All colours are linear reflectances. Skin is painted on a map of height against bearing.
HEIGHT, BEARING = np.meshgrid(
    np.arange(-150, 130, 0.8), np.arange(0, 360, 0.6) - 180, indexing="ij"
)
DARKEST_SKIN, LIGHTEST_SKIN = np.array([0.13, 0.065, 0.04]), np.array([0.66, 0.44, 0.34])
IRISES = np.array([[0.03, 0.015, 0.008], [0.1, 0.05, 0.02], [0.1, 0.12, 0.06], [0.1, 0.16, 0.23]])
PUPIL = (30.8, -0.6)  # where the pupil lies on the mean head


def _mix(under: np.ndarray, over: np.ndarray | float, share: np.ndarray) -> np.ndarray:
    return under + share[..., None].astype(np.float32) * (np.float32(over) - under)


@lru_cache(maxsize=4)
def _paint(who: Person) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """A person's skin map, bare skin colour and iris colour."""
    rng = np.random.default_rng([*who.key, 1])

    def grain(rows: float, columns: float) -> np.ndarray:
        field = gaussian_filter(rng.standard_normal(HEIGHT.shape, np.float32), (rows, columns))
        return field / field.std()

    def spot(x: np.ndarray, y: np.ndarray, radius: float) -> np.ndarray:
        return np.exp(-(x**2 + y**2) / np.float32(radius**2))

    fair = np.clip(who.ancestry @ [0.15, 0.72, 0.88] + rng.normal(0, 0.08), 0, 1)
    skin = DARKEST_SKIN ** (1 - fair) * LIGHTEST_SKIN**fair * rng.normal(1, 0.02, 3)
    blond = who.ancestry[2] * rng.random() ** 2
    hair = np.array([0.014, 0.011, 0.01]) + blond * np.array([0.3, 0.19, 0.08])
    hair += (0.3 - hair) * ramp(np.array(who.age), 42, 80) * rng.random()
    across, y = (1.5 * BEARING).astype("f4"), HEIGHT.astype("f4")  # mm on the front of the face
    x, strands, stubble = abs(across), grain(7, 0.8), grain(0.6, 0.6)

    colour = np.float32(skin) * (1 + 0.025 * grain(6, 6) + 0.015 * stubble)[..., None]
    colour = _mix(colour, skin * [1, 0.75, 0.75], rng.uniform(0.1, 0.6) * spot(x - 48, y + 34, 22))
    colour = _mix(colour, skin * 0.55, rng.uniform(0.2, 0.6) * spot((x - 31) / 1.7, y, 10))
    for _ in range(rng.poisson(5)):
        mark = spot(across - rng.uniform(-110, 110), y - rng.uniform(-95, 55), rng.uniform(1, 2.2))
        colour = _mix(colour, skin * 0.3, rng.uniform(0.4, 1) * mark)
    if who.male:
        jaw = ramp(y - np.interp(x, [0, 26, 48, 110], [-51, -53, -60, -22]), 3, -5)
        beard = jaw * ramp(y, -132, -112) * ramp(x, 122, 108) * (0.9 + 0.12 * stubble)
        colour = _mix(colour, hair, np.clip(beard * rng.choice([0.1, 0.2, 0.35, 0.85]), 0, 1))
    along = (x - rng.normal(10, 2)) / rng.normal(47, 3)
    arch = rng.normal(16.5, 1.3) + rng.uniform(2, 6) * np.sin(np.pi * along**2) - 4 * along
    width = rng.uniform(2.2, 3.8) * (1 + 0.3 * who.male) * (1.15 - 0.6 * np.clip(along, 0, 1) ** 2)
    brow = ramp(abs(y - arch) / width, 1.4, 0.5) * ramp(along, -0.1, 0.1) * ramp(along, 1.1, 0.9)
    colour = _mix(colour, 0.6 * hair, np.clip(brow * (rng.uniform(0.7, 1) + 0.1 * stubble), 0, 1))
    scalp = ramp(hair_cover(who.hairline, BEARING, HEIGHT) + 1.5 * strands, -4, 4)
    colour = _mix(colour, hair * np.exp(0.3 * strands)[..., None], scalp)
    return colour, skin, IRISES[rng.integers(4 if who.ancestry[2] > 0.6 else 2)]


def surface(who: Person, shirt: np.ndarray) -> np.ndarray:
    """What `colours` needs to know of each vertex. Rows may be blended across a triangle."""
    m, (_, skin, _) = model(), _paint(who)
    x, y, z = m.rest.T
    rim = (m.parts == 0) * (np.hypot(np.hypot(abs(x) - PUPIL[0], y), z) < 18.5) * (z > 4)
    layers = [
        (m.ears / 255 * (1 - who.hair), skin * [1, 0.85, 0.85]),
        (m.lips / 255, skin * ([0.8, 0.55, 0.6] if who.male else [0.8, 0.45, 0.52])),
        (rim * ramp(m.openness, 190, 90) * np.where(y > -2, 0.95, 0.5), 0.02),  # lashes
        (m.mouth / 255, np.array([0.12, 0.03, 0.03])),
        (m.parts == 2, np.array([0.7, 0.66, 0.58])),  # teeth
        (ramp(y + 0.35 * z + 0.005 * np.minimum(x**2, 2500), -156, -170) * (1 - who.hair), shirt),
    ]
    over = np.zeros((len(x), 4), np.float32)  # colour times cover, then cover
    for share, colour in layers:
        over = _mix(over, np.append(np.broadcast_to(colour, 3), 1), share)
    return np.column_stack([m.rest, m.parts == 1, over])


def colours(who: Person, points: np.ndarray) -> np.ndarray:
    """The reflectance in red, green and blue at each row of a `surface`."""
    skin_map, _, iris = _paint(who)
    x, y, z, eyeball = points[:, :4].T
    row = np.clip((y - HEIGHT[0, 0]) / 0.8, 0, len(HEIGHT) - 1).astype(int)
    column = ((np.degrees(np.arctan2(x, z - SKULL[2])) + 180) / 0.6).astype(int) % HEIGHT.shape[1]
    colour = skin_map[row, column] * (1 - points[:, 7:8]) + points[:, 4:7]
    eye = eyeball > 0.5
    radius = np.hypot(abs(x[eye]) - PUPIL[0], y[eye] - PUPIL[1])
    white = np.array([0.75, 0.7, 0.66])
    colour[eye] = _mix(_mix(white, iris, ramp(radius, 6.6, 5.4)), 0.004, ramp(radius, 2.8, 1.6))
    return colour
