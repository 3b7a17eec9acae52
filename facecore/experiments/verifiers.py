"""Verifiers that go beyond the paper. Each gives test by test distances; lesson 08."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from facecore.geometry.depthmap import PIXEL, X, Y, fill
from facecore.methods import voting
from facecore.methods.eigensurfaces import Eigensurfaces
from facecore.methods.fishersurfaces import fisher_directions
from facecore.methods.metrics import cosine, pairwise
from facecore.methods.representations import represent
from facecore.methods.rings import ring_shape, rings
from facecore.sources.scans import misaligned
from facecore.sources.sets import ScanSet


def _training(scans: ScanSet) -> np.ndarray:
    return (scans.meta["split"] == "train").to_numpy()


def with_copies(scans: ScanSet) -> ScanSet:
    """Give each training person who has only one scan four synthetic ones, at the end of the set.

    Two are mirror images, and all four are out of line by about 2 degrees and 1.5 mm.
    """
    subjects = scans.meta["subject"].where(_training(scans))
    lone = np.flatnonzero(subjects.notna() & ~subjects.duplicated(keep=False))
    wide = np.concatenate([scans.wide[lone], scans.wide[lone, :, ::-1]] * 2)
    copies = misaligned(replace(scans, wide=wide), degrees=2, mm=1.5)
    meta = scans.meta[["subject", "split"]].iloc[np.tile(lone, 4)].assign(condition="copy")
    return replace(
        scans,
        depth=np.concatenate([scans.depth, copies.depth]),
        wide=np.concatenate([scans.wide, copies.wide]),
        meta=pd.concat([scans.meta, meta], ignore_index=True),
    )


def fishersurface(
    scans: ScanSet, representation: str = "depth", shrinkage: float = 0.1
) -> np.ndarray:
    """Eigensurfaces, then Fisher's directions, then the cosine. Lone scans get `with_copies`."""
    scans = with_copies(scans)
    train, maps = _training(scans), represent(scans.depth, representation)
    subjects = scans.meta["subject"][train].to_numpy()
    space = Eigensurfaces(len(subjects) - len(set(subjects))).fit(maps[train])  # the rank of S_W
    keys = space.transform(maps)
    return cosine(keys[~train] @ fisher_directions(keys[train], subjects, shrinkage))


def ring_keys(scans: ScanSet, n_components: int | None = 15) -> np.ndarray:
    """The paper's PCA and weighted cosine, on the shapes of rings round the nose tip."""
    train = _training(scans)
    surfaces = (np.dstack([X, Y, fill(wide)]) for wide in scans.wide)
    shapes = np.array([[ring_shape(ring) for ring in rings(surface)] for surface in surfaces])
    space = Eigensurfaces(n_components).fit(shapes[train])
    return pairwise(space.transform(shapes[~train]), "weighted_cosine", space.eigenvalues_)


def slope_faces(scans: ScanSet, symmetry: bool = True, slide: int = 0) -> voting.Faces:
    """How each scan's slopes differ from the training scans' mean. Symmetry folds them in half.

    `slide` moves the test scans down by some rows. Training scans stay, so whitening is the same.
    """

    def views(wide: np.ndarray) -> list[np.ndarray]:
        slope = voting.slopes(wide, PIXEL)
        return [slope, voting.mirrored(slope)] if symmetry else [slope]

    train = _training(scans)
    total = sum(np.nansum(views(wide), axis=0) for wide in scans.wide[train])
    count = sum(np.isfinite(views(wide)).sum(axis=0) for wide in scans.wide[train])
    mean = np.float32(total / np.where(count, count, np.nan))
    x, y = (np.stack([axis[voting.SAMPLED, voting.SAMPLED]] * 2) for axis in (X, Y))
    used = (np.hypot(x / 75, (y - 15) / 105) < 1) & ((x > 0) | (not symmetry))
    values, weights = np.empty((2, len(train), used.sum()), np.float32)
    for row, i in enumerate(np.argsort(~train, kind="stable")):
        wide = scans.wide[i]
        if slide and not train[i]:
            wide = np.pad(wide[:-slide], [(slide, 0), (0, 0)], constant_values=np.nan)
        value, weight = voting.smoothed([view - mean for view in views(wide)], PIXEL)
        values[row], weights[row] = value[used], weight[used]
    return voting.Faces(values, weights, np.column_stack([x[used], y[used]]))


def voters(
    scans: ScanSet, regions: bool, whitening: bool, symmetry: bool, slide: int = 0
) -> Iterator[voting.Faces]:
    """The parts that vote: the whole face, or its regions. Whitening acts on both in turn."""
    faces = slope_faces(scans, symmetry, slide)
    people, _ = pd.factorize(scans.meta["subject"][_training(scans)])
    if whitening:
        faces = voting.whitened(faces, people, share=0.025, changes_only=True)
    if not regions:
        yield faces
        return
    for region in voting.regions(faces):
        yield voting.whitened(region, people, share=0.1) if whitening else region


def regional_voting(
    scans: ScanSet,
    regions: bool = True,
    whitening: bool = True,
    symmetry: bool = True,
    sliding: bool = True,
    cohort: bool = True,
) -> np.ndarray:
    """The default: compare slopes where both scans were measured. Each option adds one idea."""
    trained = _training(scans).sum()
    with threadpool_limits(1):  # threads make these many small products crawl if a core is busy
        parts = list(voters(scans, regions, whitening, symmetry))
        distances = voting.vote(parts, parts)
        if sliding:
            slid = voters(scans, regions, whitening, symmetry, voting.SLIDE)
            distances = np.minimum(distances, voting.vote(parts, slid))
    distances = np.minimum(distances, distances.T)  # a sliding down is b sliding up
    if cohort:
        distances = voting.against_cohort(distances, trained)
    np.fill_diagonal(distances, 0)
    return distances[trained:, trained:]
