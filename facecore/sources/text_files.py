"""Point clouds written as text, one point a line; lesson 10."""

import io
import re
from pathlib import Path
from statistics import mode

import numpy as np

from facecore.sources.limits import Refusal, check

SAMPLE = 100_000  # characters that are enough to tell how a file is written
FEWEST_POINTS = 100  # a shorter table holds landmarks or notes
NUMBER = r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?|[-+]?(nan|inf)"
POINT = re.compile(rf"\s*(({NUMBER})(\s+|$)){{3}}", re.IGNORECASE)


def is_cloud(path: Path) -> bool:
    """Whether a text file starts with many lines of three or more numbers."""
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        sample = file.read(SAMPLE)
    return len(_points(sample, _comma(sample))) >= FEWEST_POINTS


def read_cloud(path: Path) -> np.ndarray:
    """Lines that start with x, y and z, below any lines of heading."""
    text = path.read_text("utf-8-sig", "replace")
    check(text.count("\n"), "points")
    comma = _comma(text[:SAMPLE])
    points = _points(text[:SAMPLE], comma)
    if not points:
        raise Refusal("it has no line of the form 'x y z'; export it again")
    width = mode(map(len, points.values()))  # a title may start with numbers too
    first = next(row for row, fields in points.items() if len(fields) == width)
    return np.loadtxt(io.StringIO(_spaced(text, comma)), skiprows=first, usecols=(0, 1, 2))


def _comma(sample: str) -> str:
    """What a comma stands for: a decimal point, unless more lines make sense with a space."""
    return max(". ", key=lambda comma: len(_points(sample, comma)))


def _points(sample: str, comma: str) -> dict[int, list[str]]:
    """The fields of each line that starts with three numbers, by its row."""
    lines = _spaced(sample, comma).split("\n")
    return {row: line.split() for row, line in enumerate(lines) if POINT.match(line)}


def _spaced(text: str, comma: str) -> str:
    """The text with decimal points, and with only spaces between its numbers."""
    for separator in (", ", ";", '"'):
        text = text.replace(separator, " ")
    return text.replace(",", comma)
