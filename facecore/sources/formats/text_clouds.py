"""Point clouds written as text, one point a line; lesson 10."""

import io
import re
from statistics import mode

import numpy as np

from facecore.geometry.orient import FEWEST_POINTS
from facecore.sources.formats.limits import Refusal, check

SAMPLE = 200_000  # characters that are enough to tell how a file is written
LONGEST_FOOTER = 5  # lines, such as END
MOST_COLUMNS = 50  # of a cloud, with its colours, normals and so on
NUMBER = r"[-+]?((\d+(\.\d*)?|\.\d+)(e[-+]?\d+)?|nan|inf)"
POINT = re.compile(rf"\s*({NUMBER}(\s+|$)){{3,}}", re.IGNORECASE)
TOUCHING_MINUS = re.compile(r"-(?<=\d-)(?=\d+\.)")  # full columns of fixed width: 1.5-994.0
UNIT = re.compile(r"[(\[]\w+[)\]]")  # as in X (mm)
THOUSANDS = re.compile(r'"-?\d{1,3},\d{3}\.\d+"|;-?\d{1,3}[. \xa0\u202f]\d{3},\d+[;\n]')


def is_cloud(start: bytes) -> bool:
    """Whether the start of a file has enough lines of three or more numbers to show a face."""
    sample = _text(start)
    lines = _spaced(sample, _comma(sample)).split("\n")
    return sum(1 for line in lines if POINT.fullmatch(line)) >= FEWEST_POINTS


def read_cloud(content: bytes) -> np.ndarray:
    """The lines of numbers between any heading and footer. Unless the heading names the columns,
    x, y and z are the first three after any row number. A very wide table is a depth image, and is
    given whole.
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
    body = _without_footer(_spaced(text, comma))
    table = np.loadtxt(io.StringIO(body), skiprows=first, usecols=range(width), ndmin=2)
    return table if width > MOST_COLUMNS else table[:, _xyz_columns(heading, table)]


def _without_footer(text: str) -> str:
    lines = text.rstrip().rsplit("\n", LONGEST_FOOTER)
    while len(lines) > 1 and lines[-1].lstrip()[:1].isalpha() and not POINT.match(lines[-1]):
        lines.pop()
    return "\n".join(lines)


def _text(content: bytes) -> str:
    return io.TextIOWrapper(io.BytesIO(content), "utf-8-sig", "replace").read()


def _xyz_columns(heading: list[str], table: np.ndarray) -> list[int]:
    width = table.shape[1]
    for line in heading:
        names = re.findall(r"\w+", UNIT.sub("", line.lower()))
        if line.startswith((",", ";", '""')):  # pandas and R give their row numbers no name
            names.insert(0, "")
        if len(names) == width and {"x", "y", "z"} <= set(names):
            return [names.index(axis) for axis in "xyz"]
    counts_rows = width > 3 and len(table) > 1 and (np.diff(table[:, 0]) == 1).all()
    return [1, 2, 3] if counts_rows else [0, 1, 2]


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
