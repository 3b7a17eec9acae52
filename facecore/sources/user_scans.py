"""A user's own scans; lesson 10."""

import re
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd

from facecore.sources.manifest import Columns, one_of, positive
from facecore.sources.scan_files import READERS, prepare_scan_file
from facecore.sources.scans import scan_set
from facecore.sources.sets import ScanSet
from facecore.sources.user_files import announce, list_files, prepare_files

_IMAGES = (".png", ".tif", ".tiff")
_TO_CONVERT = (".wrl", ".vrml", ".x3d", ".fbx", ".gltf", ".dae", ".3ds", ".3mf", ".usdz", ".pcd")
_SPLITS = {"train": "train", "training": "train", "test": "test", "testing": "test", "": ""}


def _units(text: str) -> float:
    if name := re.fullmatch(r"mm|cm|m|(milli|centi|)met(re|er)s?", text.lower()):
        return {"mm": 1.0, "milli": 1.0, "cm": 10.0, "centi": 10.0}.get(name[1] or name[0], 1000.0)
    if text[:1].isalpha() and text.lower() not in ("na", "n/a", "nan"):
        raise ValueError("must be mm, cm, m, or the number of millimetres in one unit")
    return positive(text)


_OPTIONS: Columns = {
    "units": _units,
    "mm_per_pixel": positive,
    "focal_length": positive,
    "larger_is": one_of({"nearer": "nearer", "farther": "farther", "further": "farther", "": ""}),
}
COLUMNS: Columns = {"split": one_of(_SPLITS), "condition": str, **_OPTIONS}


def load_scans(source: str | Path, seed: int = 0) -> ScanSet:
    """The scans in a manifest, or in a folder with one sub-folder for each person; lesson 10.

    A file that is missing, damaged or shows no face goes to `.rejected`. Without a `split`,
    `seed` draws a third of the people for training. docs/your-data.md has the details.
    """
    root, table = list_files(source, COLUMNS, _scans_among)
    if "split" not in table:
        table["split"] = _split(table["subject"], seed)
        print(f"No split was given: seed {seed} drew a third of the people for training.")
    return scans_from(root, table, prepare_scan_file, f"folder {root.name}")


def scans_from(root: Path, table: pd.DataFrame, prepare: Callable, origin: str) -> ScanSet:
    """The set of the files that a complete table lists."""
    table = table.assign(condition=table.get("condition", ""))
    wides, meta, rejected = prepare_files(root, table, prepare, _OPTIONS, "Orienting scans")
    scans = scan_set(wides, meta, origin, rejected)
    announce(scans)
    return scans


def _scans_among(files: list[Path]) -> list[Path]:
    """Pictures that lie among meshes are their textures."""
    scans = [file for file in files if file.name.lower().endswith((*READERS, *_TO_CONVERT))]
    return [file for file in scans if file.suffix.lower() not in _IMAGES] or scans


def _split(subjects: pd.Series, seed: int) -> np.ndarray:
    """Every third person trains, so that those scanned more than once fall on both sides."""
    counts = subjects[subjects != ""].value_counts().sort_index()
    shuffled = counts.iloc[np.random.default_rng(seed).permutation(len(counts))]
    people = sorted(shuffled.index, key=lambda person: counts[person] == 1)
    return np.where(subjects.isin(people[2::3]), "train", "test")
