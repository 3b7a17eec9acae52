"""What the file readers refuse: files that are too large, damaged or out of reach."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from PIL import Image

LIMITS = {"bytes": 2_000_000_000, "points": 10_000_000, "pixels": 250_000_000}


class Refusal(ValueError):
    """Why a file was not read, in plain words."""


def check(count: int, what: str) -> None:
    """Refuse more bytes, points or pixels than `LIMITS` allows."""
    if count > LIMITS[what]:
        raise Refusal(
            f"it has {count:,} {what}, and the limit is {LIMITS[what]:,}; crop or reduce it"
        )


def first_bytes(path: Path, count: int) -> bytes | None:
    """The start of a file, or None if the disk fails: the file may then be anything."""
    try:
        if not path.is_file():  # opening a pipe would wait for ever
            return b""
        with path.open("rb") as file:
            return file.read(count)
    except OSError:
        return None


@contextmanager
def reading(path: Path, kind: str) -> Iterator[bytes]:
    """A file's content, to parse in a block whose every failure becomes a `Refusal`.

    Parsers fail on damaged files in every way there is. They never touch the disk, so that they
    cannot take one of its faults for damage.
    """
    try:
        check(path.stat().st_size, "bytes")
        with warnings.catch_warnings(action="ignore"):
            yield path.read_bytes()
    except Refusal:
        raise
    except MemoryError:
        raise Refusal("it needs more memory than is free; reduce it, or free some") from None
    except Image.DecompressionBombError:
        raise Refusal("it has more pixels than Pillow's limit for its format; reduce it") from None
    except Exception as error:
        if isinstance(error, OSError) and error.errno:  # a parser's OSError has no number
            reason = f"it could not be read ({error.strerror}); check the file and its drive"
        else:
            reason = f"it is damaged, cut short or not {kind}; copy or export it again"
        raise Refusal(reason) from error
