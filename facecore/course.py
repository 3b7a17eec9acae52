"""`facecore lab`'s copy of the course, which is the reader's own and is never overwritten."""

import os
import re
from pathlib import Path

from facecore.paths import DOCS, NOTEBOOKS

FRESH = "_fresh"  # ends the name of a new copy of a lesson that no longer runs, or of its manual
_OLD_IMPORT = re.compile(rb"from facecore\.(experiments|teaching\.(exercises|explorers))\b")


def copy_course(folder: Path) -> list[str]:
    """Copy the lessons, their support files and the manual. Say what was kept as it is."""
    originals = [*NOTEBOOKS.glob("*.ipynb"), *NOTEBOOKS.glob("support/*.py")]
    files = {folder / file.relative_to(NOTEBOOKS): file for file in originals}
    files |= {folder / "docs" / file.name: file for file in DOCS.glob("*.*")}
    contents = {copy: _relinked(original.read_bytes()) for copy, original in sorted(files.items())}
    kept = [copy for copy in contents if not _write_if_absent(copy, contents[copy])]
    kept = [copy for copy in kept if copy.read_bytes() != contents[copy]]
    outdated = list(filter(_is_outdated, kept))
    notes = {
        copy: f"Kept your {copy.name}, but it imports parts of facecore that have moved. "
        f"Carry your edits over to {_beside(copy).name}, beside it."
        for copy in outdated
    }
    if outdated:  # then the manual is as old as they are
        pages = [copy for copy in kept if copy.suffix == ".md"]
        for page in pages:
            notes[page] = f"Kept your docs/{page.name}. The new one is {_beside(page).name}."
        _write_beside({copy: contents[copy] for copy in outdated + pages})
    usual = "Kept your {}. Rename or delete it to get a fresh copy."
    return [notes.get(copy) or usual.format(copy.relative_to(folder)) for copy in kept]


def _relinked(content: bytes) -> bytes:
    """In a reader's copy the lessons lie at the top, and the manual below them."""
    return content.replace(b"](../docs/", b"](docs/").replace(b"](../notebooks/", b"](../")


def _write_beside(contents: dict[Path, bytes]) -> None:
    """Write fresh copies, which link to each other."""
    names = b"|".join(re.escape(file.stem.encode()) for file in contents)
    link = re.compile(rb"(\]\((?:docs/|\.\./)?(?:%s))(?=\.(md|ipynb))" % names)
    for file, content in contents.items():
        _write_if_absent(_beside(file), link.sub(rb"\1" + FRESH.encode(), content))


def _is_outdated(file: Path) -> bool:
    return file.suffix == ".ipynb" and bool(_OLD_IMPORT.search(file.read_bytes()))


def _beside(lesson: Path) -> Path:
    return lesson.with_stem(lesson.stem + FRESH)


def _write_if_absent(file: Path, content: bytes) -> bool:
    if os.path.lexists(file):
        return False
    file.parent.mkdir(parents=True, exist_ok=True)
    file.write_bytes(content)
    return True
