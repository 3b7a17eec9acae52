"""Put one whole run into an output folder, at no cost to anything else that is there."""

import hashlib
import json
import os
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from facecore.sources.names import legible

RECORD = ".facecore-report.json"  # the name and the checksum of each file that a run wrote
SPARE = "facecore-report"  # the sub-folder for a run that cannot go into the folder itself


@contextmanager
def draft_in(folder: Path) -> Iterator[Path]:
    """A hidden folder to write a run in. Making it shows at once whether `folder` will do."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
        temporary = tempfile.TemporaryDirectory(prefix=".facecore-draft-", dir=folder)
    except OSError as error:
        raise ValueError(
            f"The report cannot be written in {legible(folder)}: {error.strerror}. "
            "After -o, name a folder that you may write to."
        ) from None
    with temporary as draft:
        yield Path(draft)


def deliver(draft: Path, sources: Iterable[Path] = (), whole: bool = True) -> Path:
    """Move a draft into the folder that holds it, or else a sub-folder, and return which.

    It replaces an earlier run only if that is unedited and is none of the `sources`. A run that
    is not `whole` does not replace one that has tables which it lacks.
    """
    checksums = {file.name: _checksum(file) for file in draft.iterdir()}
    (draft / RECORD).write_text(json.dumps(checksums, indent=1), "utf-8")
    new, precious = {*checksums, RECORD}, set(sources)
    place, attempt = draft.parent, 0
    while True:
        old = _unedited_run(place)
        taken = any(os.path.lexists(place / name) for name in new - old)
        needed = any(place / name in precious for name in old) or (not whole and old - new)
        no_folder = os.path.lexists(place) and not place.is_dir()
        if not (taken or needed or no_folder):
            break
        attempt += 1
        place = draft.parent / (SPARE if attempt == 1 else f"{SPARE}-{attempt}")
    place.mkdir(exist_ok=True)
    (discarded := draft / "discarded").mkdir()
    moves = [(place / name, discarded / name) for name in sorted(old)]
    _move_all_or_none(moves + [(draft / name, place / name) for name in sorted(new)])
    return place


def _checksum(file: Path) -> str:
    with file.open("rb") as content:
        return hashlib.file_digest(content, "sha256").hexdigest()


def _unedited_run(place: Path) -> set[str]:
    """The files of the run in a folder. If one was edited, the whole run is now the user's."""
    try:
        record = dict(json.loads((place / RECORD).read_text("utf-8")))
        files = [file for file in place.iterdir() if file.name in record]
        if all(not file.is_symlink() and _checksum(file) == record[file.name] for file in files):
            return {RECORD, *(file.name for file in files)}
    except (OSError, TypeError, ValueError):
        pass  # with no record that can be read, nothing here is ours
    return set()


def _move_all_or_none(moves: list[tuple[Path, Path]]) -> None:
    begun = []
    try:
        for source, target in moves:
            begun.append((source, target))
            source.rename(target)
    except BaseException:  # Ctrl-C too
        for source, target in reversed(begun):
            if target.exists() and not source.exists():
                target.rename(source)
        raise
