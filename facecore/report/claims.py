"""All claims of the paper that suits a set of faces, tested on it."""

import pandas as pd

from facecore.report.photo_claims import PHOTO_CLAIMS, Probes
from facecore.report.scan_claims import SCAN_CLAIMS, Systems
from facecore.report.verdicts import NUMBERS, Evidence, measure
from facecore.sources.sets import PhotoSet, ScanSet

CLAIMS = SCAN_CLAIMS | PHOTO_CLAIMS


def check_claims(faces: ScanSet | PhotoSet) -> pd.DataFrame:
    """One row for each of a paper's claims: our measurement, its interval, and the verdict."""
    return tested(Systems(faces) if isinstance(faces, ScanSet) else Probes(faces))


def tested(evidence: Evidence) -> pd.DataFrame:
    """The same, from experiments that may have been run already."""
    return judge(measure(SCAN_CLAIMS if isinstance(evidence, Systems) else PHOTO_CLAIMS, evidence))


def judge(rows: pd.DataFrame) -> pd.DataFrame:
    """Add the verdict and the claim's words to rows of `value`, `low` and `high`, by claim."""
    words = [
        {"verdict": CLAIMS[name].verdict(low, high), "condition": CLAIMS[name].condition}
        | vars(CLAIMS[name])
        for name, _, low, high in rows[NUMBERS].itertuples()
    ]
    return rows.join(pd.DataFrame(words, rows.index).drop(columns="measure"))
