"""The report's recurring pieces: contact sheets, the table of claims, and comparison charts."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from facecore.experiments.verdicts import Claim, verdicts
from facecore.sources.sets import PhotoSet, ScanSet
from facecore.teaching import plots
from facecore.teaching.report_tables import publish
from facecore.teaching.text import say

MARKS = {"holds": "✓", "does not hold": "✗", "undecided": "?", "not tested": "–"}


def sample_sheet(faces: ScanSet | PhotoSet, noun: str, most: int = 20) -> None:
    """Show some faces, drawn at random, and save which face each row of the set is."""
    rows = faces.meta["subject"].sample(most, random_state=0).sort_index()
    say(f"{faces}. Here are {most} of them, each with its row and person:")
    captions = [f"{row}\n{name}" for row, name in rows.items()]
    if isinstance(faces, ScanSet):
        sheet = plots.depth_sheet(faces.depth[rows.index], captions, 10)
    else:
        sheet = plots.photo_sheet(faces.images[rows.index], captions, 10)
    plots.show(sheet, f"The {noun} as the methods see them.", faces)
    publish(faces.meta.rename_axis("row"), noun, rows=0)
    publish(faces.rejected, f"rejected_{noun}", rows=0)


def tally(claims: dict[str, Claim], results: pd.DataFrame) -> str:
    """The verdicts, counted in words. A published rate gets none."""
    counts = verdicts(claims, results).value_counts()
    words = {"holds": "hold", "does not hold": "do not", "undecided": "are undecided"}
    held, failed, undecided = (f"{counts.get(key, 0)} {text}" for key, text in words.items())
    return f"{held}, {failed} and {undecided}"


def claims_table(claims: dict[str, Claim], columns: dict[str, pd.DataFrame], name: str) -> None:
    """Show each claim with its measurement and verdict on each set, and save the numbers."""
    judged = {data: rows.assign(verdict=verdicts(claims, rows)) for data, rows in columns.items()}
    lines = [["", "The paper says", "We measure", *judged], [":--"] * (3 + len(judged))]
    for key, claim in claims.items():
        cells = [_cell(rows.T[key]) for rows in judged.values()]
        lines.append([key, claim.says, f"{claim.quantity}; {claim.condition}", *cells])
    say("\n".join(f"| {' | '.join(line)} |" for line in lines))
    words = pd.DataFrame({key: vars(claim) for key, claim in claims.items()}).T
    saved = pd.concat(judged, names=["data"]).join(words.drop(columns="measure"), on="name")
    publish(saved, name, rows=0)


def _cell(row: pd.Series) -> str:
    if row["verdict"] == "not tested":
        return "not tested"
    value, low, high = (f"{100 * row[end]:z.1f}" for end in ("value", "low", "high"))
    text = f"{value}<br>({low} to {high})"
    if row["verdict"] in MARKS:
        text = f"**{MARKS[row['verdict']]} {row['verdict']}**<br>{text}"
    return text.replace(" ", "\N{NO-BREAK SPACE}").replace("-", "\N{MINUS SIGN}")


def compare(
    panels: dict[str, pd.DataFrame], series: list[str], rate: str, share: bool = True
) -> Figure:
    """A panel of intervals for each set. With `series`, rows are named `case: series`."""
    endings = [f": {name}" for name in series] or [""]
    names = dict.fromkeys(name for rows in panels.values() for name in rows.index)
    cases = [name.removesuffix(endings[0]) for name in names if name.endswith(endings[0])]
    size = (plots.WIDTH, 1.2 + len(cases) * (0.16 + 0.08 * len(endings)))
    figure, axes = plt.subplots(
        1, len(panels), sharex=share, sharey=True, figsize=size, squeeze=False
    )
    for ax, (title, rows) in zip(axes[0], panels.items(), strict=True):
        for i, ending in enumerate(endings):
            rates = rows.reindex([case + ending for case in cases])
            shift = 0.22 * (i - (len(endings) - 1) / 2)
            plots.intervals(ax, cases, rates, shift, marker="os^"[i], label=ending[2:])
        ax.set(title=title, xlabel=rate)
    if series:
        figure.legend(*ax.get_legend_handles_labels(), loc="outside upper center", ncols=3)
    return figure
