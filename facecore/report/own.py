"""The report on a user's own scans and photos."""

from pathlib import Path

from facecore.report.page import TEMPLATES, write_page
from facecore.report.part import Part
from facecore.report.photo_results import PhotoResults
from facecore.report.scan_results import ScanResults
from facecore.sources.names import legible
from facecore.sources.user_photos import load_photos
from facecore.sources.user_scans import load_scans
from facecore.teaching import tiles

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
