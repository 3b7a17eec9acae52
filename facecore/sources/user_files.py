"""What loading scans and loading photos share: list the files, then prepare each; lesson 10."""

import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path, PureWindowsPath
from typing import Any

import pandas as pd

from facecore.sources import cache, limits
from facecore.sources.batch import UNREADABLE, Rejection, each
from facecore.sources.manifest import Columns, read_manifest
from facecore.sources.sets import PhotoSet, ScanSet, sift

_PERSON_IN_NAME = re.compile(r"\d+(?=d\d+\.(?:abs|ppm))|bs\d+(?=_)")  # FRGC and Bosphorus


def list_files(
    source: str | Path, columns: Columns, wanted: Callable[[list[Path]], list[Path]]
) -> tuple[Path, pd.DataFrame]:
    """The folder that paths start from, and a table with at least `path` and `subject`.

    `wanted` picks the faces from among a folder's files.
    """
    source = Path(source).expanduser().resolve()
    source = next((f for f in source.glob("*") if f.name.lower() == "manifest.csv"), source)
    if source.is_dir():
        return source, _list_folder(source, columns, wanted)
    if not source.is_file():
        raise ValueError(f"{source} does not exist. Name a manifest, or a folder of people.")
    if wanted([source]):
        return source.parent, pd.DataFrame({"path": [source.name], "subject": [source.stem]})
    table = read_manifest(source, columns)
    blank = table["path"][table["split"] == ""] if "split" in table else table["path"]
    if len(blank) == len(table):
        table = table.drop(columns="split", errors="ignore")
    elif len(blank):
        raise ValueError(f"{source}: {blank.iloc[0]} has no split. Give all rows one, or none.")
    if others := [name for name in table.columns if name not in ("path", "subject", *columns)]:
        print(f"Columns kept in .meta but not used: {', '.join(others)}.")
    table["path"] = [_local(path, source.parent) for path in table["path"]]
    return source.parent, table.reset_index(drop=True)


def _local(path: str, root: Path) -> str:
    """A path with forward slashes. One on another computer's drive is sought below `root`."""
    path, windows = path.replace("\\", "/"), PureWindowsPath(path)
    if windows.drive and not os.path.exists(path):
        tails = ("/".join(windows.parts[i:]) for i in range(1, len(windows.parts)))
        return next((tail for tail in tails if os.path.exists(root / tail)), path)
    return path


def _list_folder(root: Path, columns: Columns, wanted: Callable) -> pd.DataFrame:
    files = []
    for folder, folders, names in os.walk(root, followlinks=True):
        above = {path.resolve() for path in [Path(folder), *Path(folder).parents]}
        visible = (name for name in folders if not name.startswith((".", "__MACOSX", "@eaDir")))
        folders[:] = [name for name in visible if Path(folder, name).resolve() not in above]
        files += [Path(folder, name).relative_to(root) for name in names if name[0] != "."]
    faces = sorted(wanted(files), key=Path.as_posix)
    strays = Counter(file.suffix.lower() or "no suffix" for file in set(files) - set(faces))
    others = ", ".join(f"{count} {suffix}" for suffix, count in sorted(strays.items()))
    table = pd.DataFrame({"path": [face.as_posix() for face in faces]})
    with suppress(ValueError):  # train/ and test/, or enrol/ and probe/, may stand above the people
        table["split"] = [columns["split"](f.parts[0] if len(f.parts) > 2 else "?") for f in faces]
    table["subject"] = [_person(face.parts["split" in table :]) for face in faces]
    if not any(table["subject"]):
        raise ValueError(
            f"{root} has no sub-folder with faces in it (other files: {others or 'none'}). "
            "Make one sub-folder for each person, or a manifest.csv with the columns path and "
            "subject. Convert other formats to PLY (scans, with MeshLab) or JPEG (photos)."
        )
    if others:
        print(f"Other files, left alone: {others}.")
    return table


def _person(parts: tuple[str, ...]) -> str:
    named = _PERSON_IN_NAME.match(parts[-1])
    return named[0] if named else parts[0] if len(parts) > 1 else ""


def prepare_files(
    root: Path, table: pd.DataFrame, prepare: Callable, options: Iterable[str], label: str
) -> tuple[list[Any], pd.DataFrame, pd.DataFrame]:
    """`prepare(path, options)` for each row: the results, their rows, and the rejected rows.

    The rows gain `copy_of`: the path of an earlier file with the same content, or nothing.
    """
    paths = [root / path for path in table["path"]]
    faults = [_fault(*pair) for pair in zip(paths, table["subject"], strict=True)]
    settings = table.filter(list(options)).to_dict("index")
    calls = {
        i: (path, {name: v for name, v in settings[i].items() if v != "" and not pd.isna(v)})
        for i, path in enumerate(paths)
        if not faults[i]
    }
    done = dict(zip(calls, each(prepare, calls.values(), label), strict=True))
    results, meta, rejected = sift([done.get(i, fault) for i, fault in enumerate(faults)], table)
    meta["copy_of"] = _copies([root / path for path in meta["path"]], list(meta["path"]))
    return results, meta, rejected


def _fault(path: Path, subject: str) -> Rejection | None:
    """Why a file cannot even be tried. This is never cached, as the user may put it right."""
    if not subject:
        return Rejection("it is in no person's sub-folder; move it into one", UNREADABLE)
    if not os.path.isfile(path):
        return Rejection("the file is missing; paths start from the manifest's folder", UNREADABLE)
    if not os.access(path, os.R_OK):
        return Rejection("you have no permission to read it", UNREADABLE)
    try:
        limits.check(path.stat().st_size, "bytes")
    except ValueError as error:
        return Rejection(str(error), UNREADABLE)
    return None


def _copies(paths: list[Path], names: list[str]) -> list[str]:
    sizes = Counter(path.stat().st_size for path in paths)
    keys = [cache.digest(p) if sizes[p.stat().st_size] > 1 else p for p in paths]
    first = {key: i for i, key in reversed(list(enumerate(keys)))}
    return [names[first[key]] if first[key] < i else "" for i, key in enumerate(keys)]


def announce(faces: ScanSet | PhotoSet) -> None:
    """Say what was loaded, and what was not."""
    print(f"{faces!r}.")
    for path, reason in faces.rejected[["path", "reason"]].head(3).itertuples(index=False):
        print(f"  Rejected {path}: {reason}")
    if len(faces.rejected) > 3:
        print("  The others are in .rejected.")
    paths = faces.meta["path"][faces.meta["copy_of"] == ""]
    if len(twins := paths[paths.map(lambda path: os.path.splitext(path)[0]).duplicated()]):
        print(
            f"  {len(twins)} files, such as {twins.iloc[0]}, differ from another only in suffix. "
            "If they are one capture in two formats, keep one, or the result will be too good."
        )
    if copies := (faces.meta["copy_of"] != "").sum():
        print(f"  Listed twice, which no experiment allows: {copies}. See .meta['copy_of'].")
