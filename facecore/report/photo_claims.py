"""Every testable claim of Rama and Tarrés; the report."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations

import pandas as pd

from facecore.evaluation.identify import YAW_STEP, Identification, identify, poses
from facecore.evaluation.intervals import Estimate, accuracy_estimate, greatest, least
from facecore.photos.cylinder import CROP
from facecore.photos.join import TEXTURE_COLUMNS
from facecore.report.verdicts import FEWEST_PEOPLE, Claim, Untestable
from facecore.sources.sets import PhotoSet

FRONTAL, TURNED_FAR = 30, 60  # degrees: up to, and from
YAW_TOLERANCE = 20  # degrees by which an offset may miss the stated yaw


@dataclass(frozen=True, eq=False)
class Probes:
    """What P²CA and PCA made of each probe of one set of photos."""

    photos: PhotoSet

    @cached_property
    def p2ca(self) -> Identification:
        """The paper's method."""
        return identify(self.photos, "p2ca")

    @cached_property
    def pca(self) -> Identification:
        """Its baseline."""
        return identify(self.photos, "pca")

    @cached_property
    def table(self) -> pd.DataFrame:
        """One row a probe, rejected ones last: its labels, and which methods named it rightly."""
        p2ca, enrolled = self.p2ca, self.photos.meta.query("split == 'enrol'")
        frugal = identify(self.photos, "p2ca", n_components=_affordable(enrolled))
        probes, light = p2ca.outcomes, _lights(p2ca.outcomes)
        return probes.assign(
            p2ca=probes["correct"],
            pca=self.pca.outcomes["correct"],
            frugal=frugal.outcomes["correct"],
            light=light,
            same_light=light.isin(_lights(enrolled)),
            pose=(poses(probes) / YAW_STEP).round() * YAW_STEP,
            yaw_found=(pd.Series(p2ca.yaws) - probes["yaw"]).abs() <= YAW_TOLERANCE,
        )

    def rate(self, where: str = "index >= 0", column: str = "p2ca") -> Estimate:
        """The share of true values in a column, among the probes `where`."""
        among = pd.Series(self.table.eval(where))
        if not among.any():
            raise Untestable("there are no probes of the kind that it speaks of")
        return accuracy_estimate(self.table[column], self.table["subject"], among=among)

    def lead(self, where: str, column: str = "p2ca") -> Estimate:
        """How far a method is ahead of PCA."""
        return self.rate(where, column) - self.rate(where, "pca")

    def common(self, column: str, where: str) -> list:
        """The values of a label that enough people have among the probes `where`."""
        people = self.table.query(where).groupby(column)["subject"].nunique()
        enough = min(FEWEST_PEOPLE, self.table["subject"].nunique())
        return people.index[people >= enough].tolist()

    def across_poses(self, where: str = "same_light") -> str:
        """`where`, by default the enrolment's light, if its probes are frontal and turned far."""
        turns = [abs(pose) for pose in self.common("pose", where)]
        if not turns or min(turns) > FRONTAL or max(turns) < TURNED_FAR:
            lit = " in the enrolment's light" if where == "same_light" else ""
            raise Untestable(f"it needs frontal and far-turned probes{lit}")
        return where

    def three_lights(self) -> str:
        """The probes in a stated light, if there are three lights or more."""
        if len(self.common("light", "light != ''")) < 3:
            raise Untestable("it needs probes in three stated lights")
        return "light != ''"

    def recognises(self) -> bool:
        """Whether either method clearly names over twice as many as guessing would."""
        chance = 1 / self.table["subject"].nunique()
        return any(self.rate(column=name).interval[0] > 2 * chance for name in ("p2ca", "pca"))


def _lights(photos: pd.DataFrame) -> pd.Series:
    stated = photos.reindex(columns=["light"])["light"]
    return stated.astype(object).fillna("").astype(str).str.strip().str.lower()


def _affordable(enrolled: pd.DataFrame) -> int:
    """The M at which a signature is about as large as PCA's keys for one person's views."""
    key = 2 * len(enrolled) - 1  # the eigenfaces of the views and their mirrors
    stored = key * len(enrolled) / enrolled["subject"].nunique()
    return min(max(round(stored / TEXTURE_COLUMNS), 1), CROP[0])


def _spread_over_yaws(p: Probes) -> Estimate:
    common = p.common("pose", p.across_poses())
    rates = [p.rate(f"same_light and pose == {pose}") for pose in common]
    spread = greatest(a - b for a, b in permutations(rates, 2))
    return replace(spread, interval=(max(spread.interval[0], 0.0), spread.interval[1]))


def _harm_of_side_lamp(p: Probes) -> Estimate:
    side = p.rate("light == 'side'")
    others = [light for light in p.common("light", p.three_lights()) if light != "side"]
    among = (p.table["light"] == light for light in others)
    rates = (accuracy_estimate(p.table["p2ca"], p.table["subject"], among=mask) for mask in among)
    return least(rate - side for rate in rates)


PHOTO_CLAIMS = {
    "P1": Claim(
        "P²CA recognises 92.59% across poses",
        "its rank-1 in the enrolment's light",
        lambda p: p.rate(p.across_poses()),
        published=0.9259,
    ),
    "P2": Claim(
        "P²CA recognises 75.51% under three lights",
        "its rank-1 in all lights",
        lambda p: p.rate(p.across_poses(p.three_lights())),
        published=0.7551,
    ),
    "P3": Claim(
        "P²CA beats PCA across poses by 20 points",
        "rank-1 of P²CA, less that of PCA, in the enrolment's light",
        lambda p: p.lead(p.across_poses()),
        bar=0.2,
    ),
    "P4": Claim(
        "P²CA beats PCA under three lights by 15 points",
        "the same in all lights",
        lambda p: p.lead(p.across_poses(p.three_lights())),
        bar=0.15,
    ),
    "P5": Claim(
        "Turns cost little: its yaws differ by 16.7 points at most",
        "rank-1 at the best yaw, less that at the worst, in the enrolment's light",
        _spread_over_yaws,
        bar=0.167,
        below=True,
    ),
    "P6": Claim(
        "A change of light lowers accuracy",
        "rank-1 in the enrolment's light, less that in other lights",
        lambda p: p.rate("same_light and light != ''") - p.rate("not same_light and light != ''"),
    ),
    "P7": Claim(
        "The strong side light is the worst",
        "rank-1 in the worst other light, less that under the side lamp",
        _harm_of_side_lamp,
    ),
    "P8": Claim(
        "Positive yaws do worse (put down to how the photos were lit)",
        "rank-1 at negative yaws, less that at positive ones",
        lambda p: p.rate("pose <= -30") - p.rate("pose >= 30"),
    ),
    "P9": Claim(
        "A photo matches the corresponding part of a texture",
        f"the share of turned probes whose offset gives their stated yaw within {YAW_TOLERANCE}°",
        lambda p: p.rate("abs(yaw) >= 30", "yaw_found"),
        bar=0.5,
    ),
    "P10": Claim(
        "Needing fewer eigenvectors makes up for P²CA's longer signatures",
        "its lead over PCA in the enrolment's light, when both store as many numbers a person",
        lambda p: p.lead(p.across_poses(), "frugal"),
    ),
    "P11": Claim(
        "P²CA beats PCA across poses, by any margin",
        "the lead of P3",
        lambda p: p.lead(p.across_poses()),
    ),
    "P12": Claim(
        "P²CA beats PCA under three lights, by any margin",
        "the lead of P4",
        lambda p: p.lead(p.across_poses(p.three_lights())),
    ),
}
