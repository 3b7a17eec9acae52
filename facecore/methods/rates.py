"""Error rates from genuine and impostor distances; lesson 04.

A pair is accepted when its distance is at or below the threshold, so equal distances always
share one fate. FAR is the share of impostor pairs accepted, FRR that of genuine pairs rejected.
"""

import warnings

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import ndtri

from facecore.methods.checks import finite

NEVER = np.finfo(float).max
"""The distance of a pair that could not be compared. No useful threshold accepts it."""


def pair_masks(subjects: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """Which cells of an N by N table are genuine pairs, and which impostor; each pair once."""
    _, person = np.unique(np.asarray(subjects), return_inverse=True)
    same = person[:, None] == person
    return np.triu(same, 1), np.triu(~same, 1)


def with_lost(distances: np.ndarray, lost: int) -> np.ndarray:
    """An N by N table with a row and a column for each `lost` scan, which matches nothing."""
    return np.pad(distances.astype(float), (0, lost), constant_values=NEVER) if lost else distances


def _checked(genuine: ArrayLike, impostor: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    return finite(genuine, "genuine distances", 1), finite(impostor, "impostor distances", 1)


def error_rates(genuine: ArrayLike, impostor: ArrayLike, threshold: ArrayLike) -> tuple:
    """(FAR, FRR) at one threshold, or at each of many."""
    genuine, impostor = map(np.sort, _checked(genuine, impostor))
    if np.isnan(threshold).any():
        raise ValueError("The threshold is NaN: give a distance.")
    accepted = np.searchsorted(impostor, threshold, side="right")
    rejected = len(genuine) - np.searchsorted(genuine, threshold, side="right")
    return accepted / len(impostor), rejected / len(genuine)


def error_curve(genuine: ArrayLike, impostor: ArrayLike) -> tuple[np.ndarray, ...]:
    """(thresholds, FAR, FRR) at every distinct distance, from accepting none to accepting all."""
    thresholds = np.unique(np.concatenate([[-np.inf], *_checked(genuine, impostor)]))
    return thresholds, *error_rates(genuine, impostor, thresholds)


def det_curve(genuine: ArrayLike, impostor: ArrayLike) -> tuple[np.ndarray, np.ndarray]:
    """(FAR, FRR) as normal deviates, on which two bell-shaped histograms give a straight line."""
    _, far, frr = error_curve(genuine, impostor)
    inside = (far > 0) & (far < 1) & (frr > 0) & (frr < 1)
    return ndtri(far[inside]), ndtri(frr[inside])


def threshold_at_far(genuine: ArrayLike, impostor: ArrayLike, far: float) -> float:
    """The largest of the distances that, as a threshold, keeps FAR at or below `far`."""
    if not 0 <= far <= 1:
        raise ValueError(f"A FAR of {far} is not a fraction: give 0.01 for 1%.")
    thresholds, fars, _ = error_curve(genuine, impostor)
    return float(thresholds[fars <= far][-1])


def frr_at_far(genuine: ArrayLike, impostor: ArrayLike, far: float) -> float:
    """The lowest FRR of any threshold that keeps FAR at or below `far`."""
    return float(error_rates(genuine, impostor, threshold_at_far(genuine, impostor, far))[1])


def eer(genuine: ArrayLike, impostor: ArrayLike) -> float:
    """The equal error rate of two lists of distances, in which smaller means more alike.

    Labels beside scores are refused, and what look like similarities give a warning.
    """
    rate = equal_error_rate(genuine, impostor)
    genuine, impostor = np.asarray(genuine, float), np.asarray(impostor, float)
    if _are_labels(genuine, impostor) or _are_labels(impostor, genuine):
        raise ValueError(
            "These look like labels and scores. Give the genuine pairs' distances and the "
            "impostor pairs': eer(distances[labels == 1], distances[labels != 1])."
        )
    luck = min(len(genuine), len(impostor)) ** -0.5  # two standard errors of a coin's rate
    if rate > 0.5 + min(luck, 0.25):
        warnings.warn(
            f"An EER of {rate:.0%} is worse than guessing. If larger scores mean more alike, "
            "give eer(-genuine, -impostor). Otherwise check the order of the two.",
            stacklevel=2,
        )
    return rate


def _are_labels(labels: np.ndarray, scores: np.ndarray) -> bool:
    """Whether one list has just the two values of a label, for each value of a richer list."""
    if len(labels) != len(scores) or (labels.min(), labels.max()) not in [(0, 1), (-1, 1)]:
        return False
    richer = (scores % 1).any() or len(np.unique(scores)) > 12
    return bool(richer and np.isin(labels, [labels.min(), 1]).all())


def eer_from_curve(genuine: ArrayLike, impostor: ArrayLike) -> float:
    """The definition: where the error curve, its points joined by lines, has FAR = FRR."""
    _, far, frr = error_curve(genuine, impostor)
    return float(np.interp(0, far - frr, far))


def equal_error_rate(genuine: ArrayLike, impostor: ArrayLike) -> float:
    """`eer_from_curve` without the whole curve.

    FRR falls only at a genuine distance. So bisect those for the first at which FAR has caught
    up, and look at that one step of the curve. The impostors, who are many, need no sorting.
    """
    genuine, impostor = _checked(genuine, impostor)
    genuine, near = np.sort(genuine), impostor

    def rates(threshold: float) -> tuple[float, float]:
        rejected = len(genuine) - int(genuine.searchsorted(threshold, side="right"))
        return np.count_nonzero(near <= threshold) / len(impostor), rejected / len(genuine)

    low, high = 0, len(genuine) - 1
    while low < high:
        middle = (low + high) // 2
        far, frr = rates(genuine[middle])
        if far < frr:
            low = middle + 1
        else:
            high = middle
            if near is impostor:  # those further off can no longer matter
                near = impostor.compress(impostor <= genuine[high])
    step = genuine[high]
    return float(crossing(*rates(np.nextafter(step, -np.inf)), *rates(step)))


def crossing(far0: float, frr0: float, far1: float, frr1: float) -> float:
    """Where FAR = FRR on the step from (far0, frr0) to (far1, frr1), or on the level before it."""
    if far0 >= frr0:
        return frr0
    return far0 + (far1 - far0) * (frr0 - far0) / ((frr0 - far0) + (far1 - frr1))


def cmc(distances: ArrayLike, probes: ArrayLike, gallery: ArrayLike) -> np.ndarray:
    """The share of probes whose person is among the nearest 1, 2, ... people; ties count against.

    `distances` is probe by gallery entry, and `probes` and `gallery` name the subject of each.
    """
    distances, probes, gallery = (
        finite(distances, "distances", 2),
        *map(np.ravel, (probes, gallery)),
    )
    if distances.shape != (len(probes), len(gallery)):
        raise ValueError("Give one subject for each row and each column of the distances.")
    people = np.unique(gallery)
    own = probes[:, None] == people
    if not own.any(axis=1).all():
        raise ValueError("A probe's person is not in the gallery: enrol them, or drop the probe.")
    nearest = np.column_stack([distances[:, gallery == person].min(axis=1) for person in people])
    ranks = np.sum(nearest <= nearest[own][:, None], axis=1)
    return np.bincount(ranks, minlength=len(people) + 1)[1:].cumsum() / len(probes)
