"""What the report finds out from a user's photos."""

import numpy as np
import pandas as pd

from facecore.evaluation.identify import Identification, identify, poses, tables_from
from facecore.methods.rates import NEVER
from facecore.report.claims import tested
from facecore.report.photo_claims import Probes
from facecore.report.verdicts import summarise
from facecore.sources.sets import PhotoSet

MATRIX_PEOPLE = 20  # more columns would not fit on a sheet of A4
MOST_YAW_COLUMNS = 13  # more yaws than this are saved as rows
PAPERS_TABLE_3 = {
    "the paper: pose only": [0.7222, 0.9259],
    "the paper: three lights": [0.6037, 0.7551],
}


class PhotoResults:
    """Three identifiers' rates, the default's mistakes, and the P²CA paper's experiments."""

    def __init__(self, photos: PhotoSet) -> None:
        self.default = identify(photos)
        evidence = Probes(photos)
        p2ca, pca = evidence.p2ca, evidence.pca
        self.methods = {
            "Patch vote (the default)": self.default,
            "P²CA (the paper's method)": p2ca,
            "Plain PCA (the baseline)": pca,
        }
        probes = self.default.outcomes
        self.scores = _scores(self.default)
        self.misses = _misses(photos, probes)
        self.matrix = confusion_matrix(probes)
        # With `correct`, no line is all numbers, which would pass for a scan in a later run.
        confusions = probes.value_counts(["subject", "predicted", "correct"], dropna=False)

        same_light, all_lights, against_pca = tables_from(photos, pca, p2ca)
        by_yaw = {"enrolment's light": same_light["accuracy"], "all lights": all_lights["accuracy"]}
        self.yaw_counts = poses(probes).value_counts(dropna=False).sort_index()
        self.by_yaw = (
            pd.DataFrame(by_yaw)
            .sort_index()
            .rename(lambda yaw: f"{yaw:z.4g}°" if pd.notna(yaw) else "no face found")
        )
        self.tables = {
            "photo_rates": summarise({name: r.estimate for name, r in self.methods.items()}),
            "photo_outcomes": probes.assign(
                p2ca_predicted=p2ca.outcomes["predicted"], pca_predicted=pca.outcomes["predicted"]
            ),
            "photo_confusions": confusions.reset_index(name="probes"),
            "p2ca_by_yaw": self.by_yaw.T if len(self.by_yaw) <= MOST_YAW_COLUMNS else self.by_yaw,
            "p2ca_against_pca": against_pca.assign(**PAPERS_TABLE_3),
            "p2ca_claims": pd.concat({"your data": tested(evidence)}, names=["data"]),
        }


def _scores(result: Identification) -> list[np.ndarray]:
    """Each probe's distance from its own person, and from the others."""
    lost = np.full((result.rejected, len(result.people)), NEVER)
    distances = np.vstack([result.distances, lost])
    own = result.outcomes["subject"].to_numpy()[:, None] == result.people
    return [distances[own], distances[~own]]


def _misses(photos: PhotoSet, probes: pd.DataFrame) -> pd.DataFrame:
    """The probes that were given a wrong name, with an enrolled photo of each of the two people."""
    views, yaws = photos.views(), photos.meta["measured_yaw"].to_numpy()

    def nearest_view(person: str, yaw: float) -> str:
        if person not in views:
            return ""
        return photos.meta["path"].iloc[min(views[person], key=lambda row: abs(yaws[row] - yaw))]

    misses = probes[~probes["correct"]].dropna(subset="predicted")
    return misses.assign(
        match=list(map(nearest_view, misses["predicted"], misses["measured_yaw"])),
        own=list(map(nearest_view, misses["subject"], misses["measured_yaw"])),
    )


def confusion_matrix(probes: pd.DataFrame) -> pd.DataFrame:
    """True person by name given, for everyone or else for those who were confused most often.

    The last two columns count the probes that were given any other name, and those given none.
    """
    named = probes.dropna(subset="predicted")
    wrong = named[~named["correct"]].value_counts(["subject", "predicted"])
    confused = [person for pair in wrong.index for person in pair]
    people = sorted(list(dict.fromkeys([*confused, *probes["subject"]]))[:MATRIX_PEOPLE])
    counts = pd.crosstab(named["subject"], named["predicted"]).reindex(people, fill_value=0)
    matrix = counts.reindex(columns=people, fill_value=0).set_axis(range(len(people)), axis=1)
    matrix["others"] = counts.sum(axis=1) - matrix.sum(axis=1)
    matrix["no face"] = probes["subject"].value_counts().reindex(people, fill_value=0)
    matrix["no face"] -= counts.sum(axis=1)
    return matrix
