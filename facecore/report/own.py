"""The report on a user's own scans and photos."""

import io
from collections.abc import Callable
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from facecore.methods.rates import NEVER
from facecore.report.page import TEMPLATES, write_page
from facecore.report.photo_results import PhotoResults
from facecore.report.scan_results import ScanResults
from facecore.sources.names import legible
from facecore.sources.user_photos import load_photos
from facecore.sources.user_scans import load_scans
from facecore.teaching import tiles
from facecore.teaching.text import save_csv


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
            # Rejected files are listed too, so that as a manifest the list gives the same rates.
            owned = self.faces.rejected[self.faces.rejected["subject"] != ""]
            files = pd.concat([self.faces.meta, owned], ignore_index=True)
            save_csv(files.rename_axis("row"), folder / f"{self.noun}.csv")
            save_csv(self.faces.rejected, folder / f"rejected_{self.noun}.csv")
        if self.found:
            for name, table in self.found.tables.items():
                save_csv(table, folder / f"{name}.csv")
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


STEPS = {"scans": (load_scans, ScanResults), "photos": (load_photos, PhotoResults)}


def write_own(folder: Path, sources: dict[str, Path]) -> list[str]:
    """Write the report on `scans`, `photos` or both. Return why a half is missing, if one is."""
    parts = {noun: _study(noun, source) for noun, source in sources.items()}
    failures = [f"No result for the {p.noun}. {p.failure}" for p in parts.values() if p.failure]
    if len(failures) == len(parts):
        raise ValueError("\n".join(failures))
    for part in parts.values():
        part.save(folder)
    body = TEMPLATES.get_template("own.html").render(parts=parts, tiles=tiles)
    origins = [f"Source of the {noun}: {legible(source)}" for noun, source in sources.items()]
    write_page(folder, f"Face recognition on your {' and '.join(parts)}", origins, body)
    return failures


def _study(noun: str, source: Path) -> Part:
    part, (loader, experiments) = Part(noun), STEPS[noun]
    try:
        part.load(loader, source)
        if part.faces.meta.empty:
            raise ValueError(f"None of the files in {legible(source)} gave a face.")
        print(f"Running the experiments on the {noun}.", flush=True)
        part.found = experiments(part.faces)
    except ValueError as error:
        part.failure = str(error).replace(": see `.rejected`", "")
    except MemoryError:
        part.failure = "There was too little memory. Close other programs, or use fewer files."
    except Exception as error:  # whatever it is, it must not cost the other half
        part.failure = f"{type(error).__name__}: {error}"
    return part
