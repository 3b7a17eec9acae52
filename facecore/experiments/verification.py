"""The eigensurface protocol: train on some people, compare all scans of others; lesson 04."""

from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from facecore.experiments import verifiers
from facecore.methods.checks import check_options, finite, look_up
from facecore.methods.eigensurfaces import Eigensurfaces, FaceKey
from facecore.methods.metrics import METRICS, pairwise
from facecore.methods.rates import equal_error_rate, pair_masks, with_lost
from facecore.methods.representations import REPRESENTATIONS, represent
from facecore.methods.resampling import Estimate, eer_estimate
from facecore.sources.sets import ScanSet, faceless
from facecore.sources.simulated_scans import BUILT_IN, with_training


@dataclass(frozen=True, eq=False, repr=False)
class Verification:
    """What one system made of every pair of test scans."""

    distances: np.ndarray
    """Test scan by test scan, in the order of `.meta`."""
    subjects: np.ndarray
    """Whose each test scan is."""
    rejected: int = 0
    """How many scans gave no face, training ones included."""
    lost: np.ndarray = field(default_factory=lambda: np.array([], object))
    """Whose each rejected test scan is. Every pair that it would be in is a non-match."""
    unscored: int = 0
    """How many files are in no rate, since they could not be read or were copies."""
    borrowed: bool = False
    """Whether built-in people were the training set, since the scans had too few."""

    @cached_property
    def genuine(self) -> np.ndarray:
        """The distances between two accepted scans of one person."""
        return self.distances[pair_masks(self.subjects)[0]]

    @cached_property
    def impostor(self) -> np.ndarray:
        """The distances between accepted scans of two people."""
        return self.distances[pair_masks(self.subjects)[1]]

    @property
    def accepted(self) -> "Verification":
        """The same over the accepted scans alone, which rewards rejecting the hard ones."""
        return replace(self, lost=self.lost[:0])

    def all_pairs(self) -> tuple[np.ndarray, np.ndarray]:
        """`distances` and `subjects` with the lost scans added last, at the distance `NEVER`."""
        return with_lost(self.distances, len(self.lost)), np.append(self.subjects, self.lost)

    @cached_property
    def eer(self) -> float:
        """The equal error rate over all pairs of test scans, rejected ones included."""
        distances, subjects = self.all_pairs()
        return equal_error_rate(*(distances[mask] for mask in pair_masks(subjects)))

    @cached_property
    def estimate(self) -> Estimate:
        """The EER with people resampled. Subtract another system's for a paired difference."""
        return eer_estimate(*self.all_pairs())

    @property
    def interval(self) -> tuple[float, float]:
        """The EER's 95% interval."""
        return self.estimate.interval

    def __repr__(self) -> str:
        genuine, impostor = (mask.sum() for mask in pair_masks(np.append(self.subjects, self.lost)))
        words = f"EER {self.estimate:.1%} over {genuine:,} genuine and {impostor:,} impostor pairs"
        words += f"; {self.rejected} scans rejected"
        if len(self.lost):
            words += f", whose pairs count as non-matches ({self.accepted.eer:.1%} without them)"
        if self.unscored:
            words += f"; {self.unscored} files not scored"
        if self.borrowed:
            words += "; trained on built-in simulated people"
        return words


def rows(scans: ScanSet, split: str) -> np.ndarray:
    """The positions of the `train` or the `test` scans."""
    return np.flatnonzero(scans.meta["split"] == split)


def face_keys(
    scans: ScanSet, representation: str, n_components: int | None = None
) -> tuple[FaceKey, np.ndarray]:
    """The test scans' keys in the training scans' surface space, and that space's eigenvalues."""
    train, test = scans.depth[rows(scans, "train")], scans.depth[rows(scans, "test")]

    def blocks(depth: np.ndarray) -> Iterator[np.ndarray]:  # to keep memory small
        return (represent(depth[i : i + 24], representation) for i in range(0, len(depth), 24))

    space = Eigensurfaces(n_components).fit(np.concatenate([*blocks(train)]))
    return np.concatenate([*map(space.transform, blocks(test))]), space.eigenvalues_


def eigensurface(
    scans: ScanSet,
    representation: str = "horizontal_gradient",
    metric: str = "weighted_cosine",
    n_components: int | None = None,
    exponent: float = 0.5,
) -> np.ndarray:
    """The paper's method, by default its best system. `exponent=1` is its literal whitening."""
    keys, eigenvalues = face_keys(scans, representation, n_components)
    return pairwise(keys, metric, eigenvalues, exponent)


METHODS: dict[str, Callable[..., np.ndarray]] = {
    "eigensurface": eigensurface,
    "fishersurface": verifiers.fishersurface,
    "rings": verifiers.ring_keys,
    "voting": verifiers.regional_voting,
}
"""Each takes the scans, with the test scans' labels hidden, and gives test by test distances."""


def verify(scans: ScanSet, method: str = "voting", **options: Any) -> Verification:
    """Compare every test scan with every other by one of `METHODS`, which gets the `options`."""
    compare, subjects = look_up(METHODS, method, "method"), tested_subjects(scans)
    check_options(compare, method, options, after=1)
    scans = with_training(scans)
    split = scans.meta["split"]
    blind = pd.DataFrame({"subject": scans.meta["subject"].where(split == "train"), "split": split})
    distances = compare(ScanSet(scans.depth, blind, scans.wide, scans.origin), **options)
    rejected = len(faceless(scans.rejected))
    return Verification(
        finite(distances, "distances", 2),
        subjects,
        rejected,
        lost=scans.lost_scans["subject"].to_numpy(),
        unscored=len(scans.rejected) - rejected,
        borrowed=BUILT_IN in scans.meta and bool(scans.meta[BUILT_IN].any()),
    )


def eer_table(
    scans: ScanSet, n_components: int | None = None, exponent: float = 0.5
) -> pd.DataFrame:
    """The EER of the paper's 52 systems, 13 representations by 4 metrics: its Figure 3.

    A rejected scan's pairs are non-matches, as in `verify`.
    """
    genuine, impostor = pair_masks(_everyone(scans))

    def rate(distances: np.ndarray) -> float:
        return equal_error_rate(distances[genuine], distances[impostor])

    return _table(scans, rate, n_components, exponent)


def eer_estimates(
    scans: ScanSet, n_components: int | None = None, exponent: float = 0.5
) -> dict[tuple[str, str], Estimate]:
    """The same EERs with their intervals, by representation and metric."""
    rate = partial(eer_estimate, subjects=_everyone(scans))
    table = _table(scans, rate, n_components, exponent).to_dict("index")
    return {(name, metric): table[name][metric] for name in REPRESENTATIONS for metric in METRICS}


def _everyone(scans: ScanSet) -> np.ndarray:
    return np.append(tested_subjects(scans), scans.lost_scans["subject"].to_numpy())


def _table(
    scans: ScanSet, rate: Callable, n_components: int | None, exponent: float
) -> pd.DataFrame:
    """`rate(distances)` for each of the 52 systems."""
    scans, lost = with_training(scans), len(scans.lost_scans)

    def row(representation: str) -> list:
        keys, eigenvalues = face_keys(scans, representation, n_components)
        systems = (pairwise(keys, metric, eigenvalues, exponent) for metric in METRICS)
        return [rate(with_lost(distances, lost)) for distances in systems]

    # Small matrix products share badly between cores, so a small set does two rows at a time.
    small = len(scans.depth) < 1000
    with threadpool_limits(1 if small else None), ThreadPoolExecutor(2 if small else 1) as pool:
        table = list(pool.map(row, reversed(REPRESENTATIONS)))[::-1]  # the slowest first
    return pd.DataFrame(table, list(REPRESENTATIONS), list(METRICS))


def tested_subjects(scans: ScanSet) -> np.ndarray:
    """Whose each test scan is, after making sure that the experiment is a valid one."""
    if not isinstance(scans, ScanSet):
        raise ValueError(
            f"This needs scans, not a {type(scans).__name__}. Load them with `fc.load_scans`; "
            "for photos, use `fc.identify`."
        )
    meta = scans.meta
    train, test = (meta["subject"].iloc[rows(scans, split)] for split in ("train", "test"))
    paths = meta["path"].dropna() if "path" in meta else pd.Series([])
    if len(meta) != len(scans.depth) or len(train) + len(test) != len(meta):
        problem = "Each scan needs one row of `meta`, with `train` or `test` as its split."
    elif meta["subject"].isna().any():
        problem = "A scan has no subject. Name its person, or leave it out."
    elif paths.duplicated().any():
        problem = f"{paths[paths.duplicated()].iloc[0]} is listed twice. List each file once."
    elif both := sorted(set(train) & set(test)):
        problem = (
            f"{both[0]} is in both training and test, which would flatter the result. "
            "Put all of a person's scans in one split."
        )
    elif test.nunique() < 2:
        problem = "There is no impostor pair. Put at least two people in the test split."
    elif test.is_unique:
        problem = "There is no genuine pair. Give at least one test person a second scan."
    else:
        return test.to_numpy()
    if len(scans.rejected):
        problem += f" {len(scans.rejected)} scans were rejected: see `.rejected`."
    raise ValueError(problem)
