"""Point clouds written as text, one point a line; lesson 10."""

import io
import re
from statistics import mode

import numpy as np

from facecore.sources.formats.limits import Refusal, check

SAMPLE = 200_000  # characters that are enough to tell how a file is written
FEWEST_POINTS = 100  # a shorter table holds landmarks or notes
MOST_COLUMNS = 50  # of a cloud, with its colours, normals and so on
NUMBER = r"[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf)"
POINT = re.compile(rf"\s*({NUMBER}(\s+|$)){{3,}}", re.IGNORECASE)
TOUCHING_MINUS = re.compile(r"-(?<=\d-)(?=\d+\.)")  # full columns of fixed width: 1.5-994.0
THOUSANDS = re.compile(r'"-?\d{1,3},\d{3}\.\d+"|;-?\d{1,3}[. \xa0\u202f]\d{3},\d+[;\n]')


def is_cloud(start: bytes) -> bool:
    """Whether the start of a file has many lines of three or more numbers, and nothing else."""
    sample = _text(start)
    lines = _spaced(sample, _comma(sample)).split("\n")
    return sum(1 for line in lines if POINT.fullmatch(line)) >= FEWEST_POINTS


def read_cloud(content: bytes) -> np.ndarray:
    """The lines of numbers below any lines of heading. Unless that names the columns, x, y and z
    are the first three. A very wide table is a depth image, and is given whole.
    """
    text = _text(content)
    check(text.count("\n"), "points")
    sample = text[:SAMPLE]
    if grouped := THOUSANDS.search(sample):
        number = grouped[0].strip('";\n')
        raise Refusal(f"{number} has a thousands separator; export the numbers without them")
    comma = _comma(sample)
    points = _points(sample, comma)
    if not points:
        raise Refusal("it has no line of the form 'x y z'; export it again")
    width = mode(points.values())  # a title may start with numbers too
    first = next(row for row in points if points[row] == width)
    heading = sample.split("\n")[:first]
    columns = None if width > MOST_COLUMNS else _xyz_columns(heading, width)
    return np.loadtxt(io.StringIO(_spaced(text, comma)), skiprows=first, usecols=columns, ndmin=2)


def _text(content: bytes) -> str:
    return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", "replace").read()


def _xyz_columns(heading: list[str], width: int) -> list[int]:
    for line in heading:
        names = re.findall(r"\w+", line.lower())
        if line.startswith((",", ";", '""')):  # pandas and R give their row numbers no name
            names.insert(0, "")
        if len(names) == width and {"x", "y", "z"} <= set(names):
            return [names.index(axis) for axis in "xyz"]
    return [0, 1, 2]


def _comma(sample: str) -> str:
    """What a comma stands for: a decimal point, unless more lines make sense with a space."""
    return max(". ", key=lambda comma: len(_points(sample, comma)))


def _points(sample: str, comma: str) -> dict[int, int]:
    """For each line that starts with three numbers or more, its row and how many they are."""
    matches = map(POINT.match, _spaced(sample, comma).split("\n"))
    return {row: len(match[0].split()) for row, match in enumerate(matches) if match}


def _spaced(text: str, comma: str) -> str:
    """The text with decimal points, and with only spaces between its numbers."""
    for separator in (", ", ";", '"'):
        text = text.replace(separator, " ")
    return TOUCHING_MINUS.sub(" -", text.replace(",", comma))
