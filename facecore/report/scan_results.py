"""What the report finds out from a user's scans."""

import numpy as np
import pandas as pd

from facecore.evaluation.verify import Verification, verify
from facecore.methods.metrics import METRICS
from facecore.methods.rates import NEVER, error_curve, pair_masks
from facecore.methods.representations import REPRESENTATIONS
from facecore.report.claims import tested
from facecore.report.scan_claims import Systems
from facecore.report.verdicts import summarise
from facecore.sources.sets import ScanSet
from facecore.sources.simulated import with_training
from facecore.teaching import plots
from facecore.teaching.charts import eer_chart

MOST_PAIRS = 500_000  # rows of scan_pairs.csv; a spreadsheet holds about twice as many


class ScanResults:
    """Three verifiers' rates, the default's pairs, and the eigensurface paper's experiments."""

    def __init__(self, scans: ScanSet) -> None:
        trained = with_training(scans)
        self.default = verify(trained)
        self.methods = {
            "Regional voting (the default)": self.default,
            "Eigensurfaces (the paper's best system)": verify(trained, "eigensurface"),
            "Plain PCA on depth (the baseline)": verify(
                trained, "eigensurface", representation="depth", metric="euclidean"
            ),
        }
        self.scores = self.default.scores()
        self.pairs = _pairs(scans, self.default)
        self.threshold = _equal_error_threshold(*self.scores)
        compared = self.pairs.dropna(subset="distance")
        accepted = compared["distance"] <= self.threshold
        self.false_accepts = compared[accepted & ~compared["genuine"]]
        self.false_rejects = compared[~accepted & compared["genuine"]].iloc[::-1]

        systems = Systems(trained)
        eers = [[systems.eers[name, m].value for m in METRICS] for name in REPRESENTATIONS]
        self.eers = pd.DataFrame(eers, list(REPRESENTATIONS), list(METRICS))
        self.chart = plots.png(eer_chart(self.eers), "your scans")
        rates = summarise({name: result.estimate for name, result in self.methods.items()})
        rates["accepted_only"] = [result.accepted.eer for result in self.methods.values()]
        self.tables = {
            "scan_rates": rates,
            "scan_pairs": self.pairs,
            "eer_table": self.eers,
            "eigensurface_claims": pd.concat({"your data": tested(systems)}, names=["data"]),
        }


def _pairs(scans: ScanSet, result: Verification) -> pd.DataFrame:
    """The pairs of test scans, most alike first: all genuine ones, and the nearest impostors."""
    distances, subjects = result.all_pairs()
    paths = np.append(scans.meta["path"].iloc[scans.rows("test")], scans.lost_scans["path"])
    a, b = np.triu_indices(len(paths), 1)
    genuine, distance = pair_masks(subjects)[0][a, b], distances[a, b]
    kept = np.lexsort([distance, ~genuine])[:MOST_PAIRS]
    a, b = a[kept], b[kept]
    pairs = pd.DataFrame(
        {
            "path_a": paths[a],
            "subject_a": subjects[a],
            "path_b": paths[b],
            "subject_b": subjects[b],
            "genuine": genuine[kept],
            "distance": np.where(distance[kept] == NEVER, np.nan, distance[kept].astype(float)),
        }
    )
    return pairs.sort_values("distance", kind="stable", ignore_index=True)


def _equal_error_threshold(genuine: np.ndarray, impostor: np.ndarray) -> float:
    """The distance at which the two error rates come nearest to each other."""
    thresholds, far, frr = (column[1:] for column in error_curve(genuine, impostor))
    real = thresholds < NEVER
    return float(thresholds[real][abs(far - frr)[real].argmin()])
