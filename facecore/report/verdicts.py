"""From a claim and its measurement to a verdict; the report."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np
import pandas as pd

from facecore.evaluation.intervals import Estimate

FEWEST_PEOPLE = 10  # with fewer, a few odd people can pass for a rule
NUMBERS = ["value", "low", "high"]


class Untestable(ValueError):
    """Why some data can say nothing about a claim."""


class Evidence(Protocol):
    """What a paper's systems made of one set of faces."""

    def recognises(self) -> bool:
        """Whether they clearly beat guessing. If not, their order means nothing."""


@dataclass(frozen=True)
class Claim:
    """What a paper says, and the quantity that must pass `bar` if it is right.

    A rate that the paper `published` belongs to its own data. Ours stands beside it, unjudged.
    """

    says: str
    quantity: str
    measure: Callable[[Any], Estimate]
    bar: float = 0.0
    below: bool = False
    published: float | None = None

    @property
    def condition(self) -> str:
        """What the quantity must do, in words and in points."""
        if self.published is not None:
            return "on other data, so no verdict"
        return f"must be {'below' if self.below else 'above'} {100 * self.bar:g}"

    def test(self, evidence: Evidence) -> Estimate:
        """The quantity, or `Untestable` if no verdict could rest on it."""
        estimate = self.measure(evidence)
        if self.published is None and estimate.people < FEWEST_PEOPLE:
            raise Untestable(
                f"it needs {FEWEST_PEOPLE} people with captures of the kind it speaks of"
            )
        if self.published is None and not evidence.recognises():
            raise Untestable("the methods do not clearly beat guessing")
        return estimate

    def verdict(self, low: float, high: float) -> str:
        """Decided only when the whole interval lies on one side of the bar, without touching it."""
        if np.isnan(low):
            return "not tested"
        if self.published is not None:
            return "no verdict"
        if low <= self.bar <= high:
            return "undecided"
        return "holds" if (high < self.bar) == self.below else "does not hold"


def summarise(results: Mapping[str, Estimate]) -> pd.DataFrame:
    """One row of `value`, `low` and `high` for each result."""
    rows = [estimate.summary for estimate in results.values()]
    return pd.DataFrame(rows, pd.Index(list(results), name="name"), NUMBERS, float)


def measure(claims: dict[str, Claim], evidence: Evidence) -> pd.DataFrame:
    """Each claim's quantity with its interval, or NaN and `why` it was not tested."""
    tested, why = {}, dict.fromkeys(claims, "")
    for name, claim in claims.items():
        try:
            tested[name] = claim.test(evidence)
        except Untestable as reason:
            why[name] = str(reason)
    return summarise(tested).reindex(list(claims)).assign(why=list(why.values()))
