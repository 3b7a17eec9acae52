"""Tables that the report shows, and saves for spreadsheets."""

import csv
import os
import re
from pathlib import Path
from typing import Any

import pandas as pd

from facecore.teaching.text import table


def publish(frame: pd.DataFrame, name: str, number: str = "{:.1%}", rows: int = 60) -> None:
    """Show a table's first `rows`, if any. Under `facecore report`, save it all as `name`.csv."""
    if len(frame) > rows > 0:
        print(f"The first {rows} of {len(frame)} rows:")
    if rows:
        table(frame.head(rows), number)
    if folder := os.environ.get("FACECORE_REPORT_DIR"):
        save(frame, Path(folder, f"{name}.csv"))


def save(frame: pd.DataFrame, file: Path) -> None:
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
