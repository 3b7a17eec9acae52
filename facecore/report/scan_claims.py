"""Every testable claim of Heseltine, Pears and Austin; the report."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from facecore.evaluation.intervals import Estimate, greatest, least, mean, median
from facecore.evaluation.table import eer_table
from facecore.methods.metrics import METRICS
from facecore.methods.representations import REPRESENTATIONS
from facecore.report.verdicts import Claim
from facecore.sources.scans import misaligned
from facecore.sources.sets import ScanSet

HORIZONTAL = ("horizontal_gradient", "horizontal_gradient_large", "sobel_x")
VERTICAL = ("vertical_gradient", "vertical_gradient_large", "sobel_y")
GRADIENTS = (*HORIZONTAL, *VERTICAL, "sobel_magnitude")
CURVATURES = ("laplacian", "horizontal_curvature", "vertical_curvature", "curvature")
DEPTH = ("depth",)
PLAIN, WHITENED = ("euclidean", "cosine"), ("mahalanobis", "weighted_cosine")
NEAR_CHANCE = 0.45  # a coin has an EER of 0.5

System = tuple[str, str]
"""A representation and a metric."""


@dataclass(frozen=True, eq=False)
class Systems:
    """The EERs of the paper's 52 systems on one set of scans."""

    scans: ScanSet
    n_components: int | None = None
    exponent: float = 0.5

    @cached_property
    def eers(self) -> dict[System, Estimate]:
        """Each system's EER."""
        table = eer_table(self.scans, self.n_components, self.exponent, intervals=True)
        return {(name, metric): table[metric][name] for name, metric in product(table.index, table)}

    @cached_property
    def shaken(self) -> "Systems":
        """The same systems once each face is 4 degrees and 4 mm out of line."""
        return Systems(misaligned(self.scans, 4, 4), self.n_components, self.exponent)

    def mean(
        self, names: Iterable[str] = REPRESENTATIONS, metrics: Iterable[str] = METRICS
    ) -> Estimate:
        """The mean EER of some representations under some metrics."""
        return mean(self.eers[system] for system in product(names, metrics))

    def lead(self, system: System, rivals: Iterable[System]) -> Estimate:
        """How far a system is ahead of the best of its rivals."""
        return least(self.eers[rival] - self.eers[system] for rival in rivals if rival != system)

    def recognises(self) -> bool:
        """Whether the systems as a whole clearly beat guessing."""
        return self.mean().interval[1] < NEAR_CHANCE


def _lead_of_horizontal(s: Systems) -> Estimate:
    favourites = [(name, "weighted_cosine") for name in HORIZONTAL]
    others = [system for system in s.eers if system not in favourites]
    return greatest(s.lead(system, others) for system in favourites)


def _lead_of_metric(s: Systems, name: str, metric: str) -> Estimate:
    return s.lead((name, metric), product([name], METRICS))


def _gain_of_good_over_bad(s: Systems) -> Estimate:
    ranked = sorted(REPRESENTATIONS, key=lambda name: s.mean([name]).value)
    good, bad = (s.mean(six, PLAIN) - s.mean(six, WHITENED) for six in (ranked[:6], ranked[-6:]))
    return good - bad


def _least_regret(s: Systems) -> Estimate:
    """Negative if one representation wins under all four metrics."""

    def regret(name: str) -> Estimate:
        others = [system for system in s.eers if system[0] != name]
        return greatest(s.eers[name, metric] - s.eers[other, metric] for other, metric in others)

    return least(map(regret, REPRESENTATIONS))


def _harm(s: Systems, names: Iterable[str] = REPRESENTATIONS) -> Estimate:
    return s.shaken.mean(names) - s.mean(names)


SCAN_CLAIMS = {
    "E1": Claim(
        "Depth with Euclidean distance has 19.1% EER",
        "that system's EER",
        lambda s: s.eers["depth", "euclidean"],
        published=0.191,
    ),
    "E2": Claim(
        "The horizontal gradient with the weighted cosine has 12.7%",
        "that system's EER",
        lambda s: s.eers["horizontal_gradient", "weighted_cosine"],
        published=0.127,
    ),
    "E3": Claim(
        "A horizontal derivative with the weighted cosine is the best of all systems",
        "its lead over the best other system",
        _lead_of_horizontal,
    ),
    "E4": Claim(
        "Gradients beat depth",
        "mean EER of depth, less that of gradients",
        lambda s: s.mean(DEPTH) - s.mean(GRADIENTS),
    ),
    "E5": Claim(
        "Gradients beat curvatures",
        "mean EER of second derivatives, less that of gradients",
        lambda s: s.mean(CURVATURES) - s.mean(GRADIENTS),
    ),
    "E6": Claim(
        "Horizontal derivatives beat vertical ones",
        "mean EER of the three vertical, less that of the three horizontal",
        lambda s: s.mean(VERTICAL) - s.mean(HORIZONTAL),
    ),
    "E7": Claim(
        "Dividing by eigenvalues helps Euclidean distance",
        "mean EER of Euclidean, less that of Mahalanobis",
        lambda s: s.mean(metrics=["euclidean"]) - s.mean(metrics=["mahalanobis"]),
    ),
    "E8": Claim(
        "Dividing by eigenvalues helps cosine distance",
        "mean EER of the cosine, less that of the weighted cosine",
        lambda s: s.mean(metrics=["cosine"]) - s.mean(metrics=["weighted_cosine"]),
    ),
    "E9": Claim(
        "That division helps good representations more than poor ones",
        "its gain on the best six, less that on the worst six",
        _gain_of_good_over_bad,
    ),
    "E10": Claim(
        "Mahalanobis is the best metric for depth",
        "its lead over the best other metric",
        lambda s: _lead_of_metric(s, "depth", "mahalanobis"),
    ),
    "E11": Claim(
        "The weighted cosine wins for most representations",
        "its lead over the best other metric, as the median of the 13",
        lambda s: median(_lead_of_metric(s, name, "weighted_cosine") for name in REPRESENTATIONS),
    ),
    "E12": Claim(
        "The best representation depends on the metric",
        "how far the best all-rounder trails another representation under some metric",
        _least_regret,
    ),
    "E13": Claim(
        "The method relies on accurate orientation",
        "rise in mean EER from 4° and 4 mm of added error",
        _harm,
    ),
    "E14": Claim(
        "Gradients bear misalignment better than depth",
        "that rise for depth, less that for gradients",
        lambda s: _harm(s, DEPTH) - _harm(s, GRADIENTS),
    ),
}
