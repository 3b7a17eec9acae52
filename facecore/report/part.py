"""One half of the report on a user's own faces, and the tables that both halves have."""

import io
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from facecore.experiments.verdicts import Claim, Evidence, measure, verdicts
from facecore.methods.rates import NEVER
from facecore.teaching.report_tables import save


@dataclass
class Part:
    """What became of the scans, or of the photos."""

    noun: str
    faces: Any = None
    notes: list[str] = field(default_factory=list)
    """What loading said of how it read the files and split them."""
    found: Any = None
    """The results, unless there is a `failure`."""
    failure: str = ""

    def load(self, loader: Callable, source: Path) -> None:
        """Load the faces. Pass on what loading says, less what only a programmer can follow."""
        with redirect_stdout(io.StringIO()) as said:
            self.faces = loader(source)
        lines = said.getvalue().splitlines()
        lines = [line for line in lines if " .meta" not in line and " .rejected" not in line]
        print(*lines, sep="\n", flush=True)
        self.notes = [line for line in lines if not line.startswith((" ", repr(self.faces)))]

    def save(self, folder: Path) -> None:
        """Write the lists of files, and the results if there are any."""
        if self.faces is not None:
            save(self.faces.meta.rename_axis("row"), folder / f"{self.noun}.csv")
            save(self.faces.rejected, folder / f"rejected_{self.noun}.csv")
        if self.found:
            for name, table in self.found.tables.items():
                save(table, folder / f"{name}.csv")
            save_scores(folder / self.noun, *self.found.scores)


def save_scores(stem: Path, genuine: np.ndarray, impostor: np.ndarray) -> None:
    """Write distances as bob.measure and pyeer take them: negated, so that higher is more alike.

    A pair that could not be compared scores less than any other.
    """
    distances = np.concatenate([genuine, impostor]).astype(float)
    scores = -np.minimum(distances, distances[distances < NEVER].max() + 1)
    labels = np.repeat([1, -1], [len(genuine), len(impostor)])
    exact = "%.17g"
    np.savetxt(f"{stem}_scores_bob.txt", np.column_stack([labels, scores]), ["%d", exact])
    np.savetxt(f"{stem}_genuine_pyeer.txt", scores[labels == 1], exact)
    np.savetxt(f"{stem}_impostor_pyeer.txt", scores[labels == -1], exact)


def judged(claims: dict[str, Claim], evidence: Evidence) -> pd.DataFrame:
    """Each claim's measurement, verdict and words, in the columns of the built-in report."""
    rows = measure(claims, evidence)
    words = [vars(claim) | {"condition": claim.condition} for claim in claims.values()]
    rows = rows.assign(verdict=verdicts(claims, rows))
    rows = rows.join(pd.DataFrame(words, rows.index).drop(columns="measure"))
    return pd.concat({"your data": rows}, names=["data"])
