"""The two kinds of face set that every experiment takes."""

from dataclasses import dataclass, field
from itertools import compress

import numpy as np
import pandas as pd

from facecore.sources.batch import Rejection


def _none_rejected() -> pd.DataFrame:
    return pd.DataFrame({"path": [], "reason": [], "cause": []}, dtype=str)


@dataclass(frozen=True, eq=False, repr=False)
class ScanSet:
    """Oriented scans, one for each row of `meta`; lesson 01."""

    depth: np.ndarray
    """(N, 105, 60) depth maps in mm, holes filled; larger is nearer."""
    meta: pd.DataFrame
    """`subject`, `condition`, `split` (`train` or `test`) and, for files, `path`."""
    wide: np.ndarray
    """Wider maps of the same faces, NaN where the scanner measured nothing."""
    origin: str
    """What figures call the data, such as `simulated` or `real: RAP3DF`."""
    rejected: pd.DataFrame = field(default_factory=_none_rejected)
    """`path` and `reason` of each scan that gave no face."""

    def __repr__(self) -> str:
        return _summary(self, "scans")


@dataclass(frozen=True, eq=False, repr=False)
class PhotoSet:
    """Cropped and scaled photos, one for each row of `meta`; lesson 05."""

    images: np.ndarray
    """(N, 122, 100) grey values in 0..1. What is not head has the head's mean grey."""
    meta: pd.DataFrame
    """`subject`, `yaw` in degrees, `light`, `split` (`enrol` or `probe`) and `path`, as given; and
    `measured_yaw`, which comes from the pixels and is the only yaw that a method sees."""
    masks: np.ndarray
    """(N, 122, 100), true on the head."""
    origin: str
    """What figures call the data, such as `simulated` or `real: Pointing'04`."""
    rejected: pd.DataFrame = field(default_factory=_none_rejected)
    """`path`, `reason` and the other given columns of each photo that gave no face."""

    @property
    def lost_probes(self) -> pd.DataFrame:
        """The rejected photos that were somebody's probes. Each counts as a miss."""
        lost = self.rejected.reindex(columns=["subject", "yaw", "light", "split"])
        return lost[(lost["split"] == "probe") & (lost["subject"] != "")]

    @property
    def heads(self) -> np.ndarray:
        """The images with NaN for what is not head."""
        return np.where(self.masks, self.images, np.float32(np.nan))

    def where(self, condition: str) -> "PhotoSet":
        """The photos that meet a condition on `meta`, such as `"split == 'enrol'"`."""
        keep = np.asarray(self.meta.eval(condition), bool)
        lost = self.rejected.reindex(columns=self.meta.columns)
        lost = self.rejected[np.asarray(lost.eval(condition), bool)] if len(lost) else self.rejected
        meta = self.meta[keep].reset_index(drop=True)
        return PhotoSet(self.images[keep], meta, self.masks[keep], self.origin, lost)

    def __repr__(self) -> str:
        return _summary(self, "photos")


def _summary(faces: ScanSet | PhotoSet, noun: str) -> str:
    splits = ", ".join(f"{n} {name}" for name, n in faces.meta.groupby("split").size().items())
    return (
        f"{len(faces.meta)} {noun} of {faces.meta['subject'].nunique()} people ({faces.origin}): "
        f"{splits}; {len(faces.rejected)} rejected"
    )


def sift(results: list, meta: pd.DataFrame) -> tuple[list, pd.DataFrame, pd.DataFrame]:
    """Part what `batch.each` gave into good results, their rows, and lost rows with reasons."""
    good = np.array([not isinstance(result, Rejection) for result in results], bool)
    bad = [result for result in results if isinstance(result, Rejection)]
    lost = meta[~good].reset_index(drop=True)
    lost = lost.assign(reason=[r.reason for r in bad], cause=[r.cause for r in bad])
    return list(compress(results, good)), meta[good].reset_index(drop=True), lost
