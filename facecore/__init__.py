"""Two classic methods of 3D face recognition: eigensurfaces and P²CA.

Rates are fractions, lengths are millimetres, and a smaller distance is a better match.
"""

from importlib import import_module
from typing import Any

from facecore.compiled_code import find_room

find_room()

# Each public name loads on first use, so that a lesson pays only for what it calls.
_HOMES = {
    "REPRESENTATIONS": "methods.representations",
    "represent": "methods.representations",
    "Eigensurfaces": "methods.eigensurfaces",
    "METRICS": "methods.metrics",
    "eer": "methods.rates",
    "P2CA": "methods.p2ca",
    "ScanSet": "sources.sets",
    "PhotoSet": "sources.sets",
    "simulate_scans": "sources.simulated_scans",
    "simulate_photos": "sources.simulated_photos",
    "load_scans": "sources.user_scans",
    "load_photos": "sources.user_photos",
    "eer_table": "experiments.verification",
    "verify": "experiments.verification",
    "identify": "experiments.identification",
}
__all__ = [*_HOMES, "datasets"]


def __getattr__(name: str) -> Any:
    if name == "datasets":
        return import_module("facecore.sources.datasets")
    if name in _HOMES:
        return getattr(import_module(f"facecore.{_HOMES[name]}"), name)
    raise AttributeError(f"module 'facecore' has no attribute {name!r}")


def __dir__() -> list[str]:
    return __all__
