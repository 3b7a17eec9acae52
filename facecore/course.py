"""`facecore lab`'s copy of the course, which is the reader's own and is never overwritten."""

import os
import re
from pathlib import Path

from facecore.paths import DOCS, NOTEBOOKS

FRESH = "_fresh"  # ends the name of a new copy of a lesson that no longer runs
_OLD_IMPORT = re.compile(rb"from facecore\.(experiments|teaching\.(exercises|explorers))\b")


def copy_course(folder: Path) -> list[str]:
    """Copy the lessons, their support files and the manual. Say what was kept as it is."""
    originals = [*NOTEBOOKS.glob("*.ipynb"), *NOTEBOOKS.glob("support/*.py")]
    files = {folder / file.relative_to(NOTEBOOKS): file for file in originals}
    files |= {folder / "docs" / file.name: file for file in DOCS.glob("*.*")}
    outdated = {copy: _beside(copy) for copy in files if _is_outdated(copy)}
    notes = []
    for copy, original in sorted(files.items()):
        content = original.read_bytes()
        content = content.replace(b"](../docs/", b"](docs/").replace(b"](../notebooks/", b"](../")
        if copy in outdated:
            for old, fresh in outdated.items():  # so that fresh lessons link to each other
                content = content.replace(f"]({old.name}".encode(), f"]({fresh.name}".encode())
            _write_if_absent(outdated[copy], content)
            notes.append(
                f"Kept your {copy.name}, but it imports parts of facecore that have moved. "
                f"Carry your edits over to {outdated[copy].name}, beside it."
            )
        elif not _write_if_absent(copy, content) and copy.read_bytes() != content:
            name = copy.relative_to(folder)
            notes.append(f"Kept your {name}. Rename or delete it to get a fresh copy.")
    return notes


def _is_outdated(file: Path) -> bool:
    return (
        file.suffix == ".ipynb" and file.is_file() and bool(_OLD_IMPORT.search(file.read_bytes()))
    )


def _beside(lesson: Path) -> Path:
    return lesson.with_stem(lesson.stem + FRESH)


def _write_if_absent(file: Path, content: bytes) -> bool:
    if os.path.lexists(file):
        return False
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    return True
