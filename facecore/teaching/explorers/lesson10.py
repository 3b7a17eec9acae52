"""The explorer of lesson 10."""

import matplotlib.pyplot as plt
import numpy as np

from facecore.experiments.verification import verify
from facecore.methods.resampling import eer_estimate
from facecore.sources.sets import ScanSet
from facecore.teaching import plots
from facecore.teaching.explorer import Explorer, Slider


def study_size(scans: ScanSet) -> Explorer:
    """Eight studies of one system, each on a few of the test people; lesson 10."""
    whole = verify(scans, "eigensurface")
    names, counts = np.unique(whole.subjects, return_counts=True)
    orders = [np.random.default_rng(study).permutation(names[counts > 1]) for study in range(8)]
    figure, axes = plt.subplots()
    axes.axhline(whole.eer, color=plots.GREY, linestyle="--", label="all test people")
    axes.set(xlabel="study", ylabel="EER and 95% interval", xlim=(0.5, 8.5), ylim=(-0.01, 0.6))
    axes.legend(loc="upper right")
    plots.percent(axes.yaxis)

    def draw(people: int) -> str:
        picks = [np.flatnonzero(np.isin(whole.subjects, order[:people])) for order in orders]
        studies = [eer_estimate(whole.distances[np.ix_(i, i)], whole.subjects[i]) for i in picks]
        rate, low, high = np.transpose([study.summary for study in studies])
        axes.vlines(range(1, 9), low, high, color=plots.BLUE, alpha=0.6)
        axes.plot(range(1, 9), rate, "o", color=plots.BLUE)
        return f"With {people} people, one system scores from {min(rate):.0%} to {max(rate):.0%}"

    alt = "The EERs of eight small studies, with their intervals, around the EER of all people."
    return Explorer(figure, draw, alt, scans, people=Slider("people", range(4, 41, 2), 8))
