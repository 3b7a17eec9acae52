"""From the paper's best system to the default verifier, one idea at a time; lesson 08."""

from facecore.experiments.verification import verify
from facecore.experiments.verifiers import with_copies
from facecore.methods.resampling import Estimate
from facecore.sources.sets import ScanSet
from facecore.sources.simulated_scans import with_training

IDEAS = ("regions", "whitening", "symmetry", "sliding", "cohort")
STEPS = {
    f"+ {IDEAS[n - 1]}" if n else "measured slopes": {idea: idea in IDEAS[:n] for idea in IDEAS}
    for n in range(len(IDEAS) + 1)
}
"""The options of `voting` at each step. The last step is the default."""


def ladder(scans: ScanSet) -> dict[str, Estimate]:
    """The EER of the paper's system, of its rivals, and of each step up to the default."""
    scans = with_training(scans)
    fishers_data = with_copies(scans)
    results = {
        "eigensurfaces": verify(scans, "eigensurface"),
        "PCA on depth": verify(scans, "eigensurface", representation="depth"),
        "PCA on Fisher's depth maps": verify(fishers_data, "eigensurface", representation="depth"),
        "Fishersurfaces": verify(fishers_data, "fishersurface"),
        "rings": verify(scans, "rings"),
        **{step: verify(scans, "voting", **options) for step, options in STEPS.items()},
    }
    return {name: result.estimate for name, result in results.items()}
