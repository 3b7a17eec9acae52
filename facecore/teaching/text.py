"""Words, tables and source code: as notebook outputs that never vary, and as files."""

import ast
import csv
import inspect
import math
import re
import textwrap
from pathlib import Path
from typing import Any

import pandas as pd
from IPython.display import display

from facecore.evaluation.intervals import Estimate

NO_MATHS = "mathjax_ignore tex2jax_ignore"  # so that a $ in a name stays a $


def say(markdown: str) -> None:
    """Display a sentence whose numbers come from the code. Not for a user's own text."""
    display({"text/markdown": markdown, "text/plain": markdown}, raw=True)


def table(frame: pd.DataFrame, number: str = "{:.1%}") -> None:
    """Display a table, with its floats and estimates in the format `number`. Text is escaped."""
    html = frame.map(_cell, number=number).to_html(border=0, classes=NO_MATHS)
    display({"text/html": html, "text/plain": f"Table of {len(frame)} rows"}, raw=True)


def latex(frame: pd.DataFrame, number: str = "{:.1%}") -> str:
    """The same table as a LaTeX `tabular`, for the package booktabs. Text is escaped."""
    layout = "l" * frame.index.nlevels + "r" * frame.shape[1]
    return frame.map(_cell, number=number).to_latex(escape=True, column_format=layout)


def _cell(value: Any, number: str) -> Any:
    if not isinstance(value, float | Estimate):
        return value
    text = number.format(value)
    if isinstance(value, float) and math.isnan(value):
        return "–"
    return number.format(0.0) if text == number.format(-0.0) else text


def source(*functions: Any) -> None:
    """Display the library's own code for some functions, methods or classes."""
    code = "\n\n".join(textwrap.dedent(inspect.getsource(function)) for function in functions)
    say(f"```python\n{code}```")


def bare_source(function: Any) -> str:
    """A function as a learner would type it: no decorators, annotations or docstring."""
    lines = textwrap.dedent(inspect.getsource(function)).splitlines()
    node: Any = ast.parse("\n".join(lines)).body[0]
    for argument in node.args.args:
        argument.annotation = None
    first = node.body[0]
    body = lines[first.end_lineno if ast.get_docstring(node) else first.lineno - 1 :]
    return "\n".join([f"def {node.name}({ast.unparse(node.args)}):", *body])


def save_csv(frame: pd.DataFrame, file: Path) -> None:
    """Write a table as CSV in which text stays text."""
    frame.map(_inert).rename(index=_inert, columns=_inert).to_csv(
        file,
        index=any(frame.index.names) or frame.index.dtype.kind != "i",
        quoting=csv.QUOTE_NONNUMERIC,
        encoding="utf-8-sig",
        errors="replace",
    )


def _inert(cell: Any) -> Any:
    """Text that a spreadsheet would run as a formula gains a leading apostrophe."""
    formula = isinstance(cell, str) and re.match(r"\s*[-+=@](?![\d.]+[%°]?\Z)|\s*[=@]", cell)
    return f"'{cell}" if formula else cell
