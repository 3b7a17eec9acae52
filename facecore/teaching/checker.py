"""The one mechanism behind every exercise: a solution, a hint, and the mistakes people make.

The checker runs a learner's function beside the solution. If they differ and the learner's
results are those of a known mistake, it names that mistake.
"""

import copy
import html
import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from facecore.teaching.text import bare_source, say

RIGHT = "Your answer agrees with the solution."
"""What `Exercise.verdict` gives for a right answer."""
UNANSWERED = "Replace the `...` with your answer, and run the cell again."


@dataclass(frozen=True)
class Exercise:
    """One exercise. Make it with the `exercise` decorator."""

    solution: Callable
    hint: str
    mistakes: dict[str, Callable]
    cases: Sequence[tuple]
    tolerance: float
    canonical: Callable

    def check(self, answer: Any, *data: Any) -> None:
        """Say whether `answer` is right, and offer the hint and the solution, folded away."""
        verdict = self.verdict(answer, *data)
        mark = {RIGHT: "✓ Right.", UNANSWERED: "Not answered yet."}.get(verdict, "✗ Not yet.")
        worked = f"```python\n{bare_source(self.solution)}\n```\n\n{inspect.getdoc(self.solution)}"
        say(f"**{mark}** {verdict}\n\n{_fold('Hint', self.hint)}\n\n{_fold('Solution', worked)}")

    def verdict(self, answer: Any, *data: Any) -> str:
        """What to tell the learner. `answer` is a function, or a value worked out from `data`."""
        cases = [data] if data else self.cases
        try:
            given = _run(answer, cases) if callable(answer) else [answer] * len(cases)
        except Exception as error:
            return f"Your function raised {type(error).__name__}: {html.escape(str(error), False)}"
        if all(result is None or result is ... for result in given):
            return UNANSWERED if _blank(answer) else "Your function has no `return` with a value."
        wanted = _run(self.solution, cases)
        if not (difference := self._difference(given, wanted)):
            return RIGHT
        for message, mistake in self.mistakes.items():
            if not self._difference(given, _run(mistake, cases)):
                return message
        return difference

    def _difference(self, given: Any, wanted: Any) -> str:
        """How two sequences of results first differ, in words; empty if they agree."""
        for yours, ours in zip(given, wanted, strict=True):
            if not isinstance(ours, tuple):
                difference = self._compare(yours, ours)
            elif isinstance(yours, tuple | list | np.ndarray) and _length(yours) == len(ours):
                difference = self._difference(yours, ours)
            else:
                difference = f"Return {len(ours)} things, in the order that the exercise gives."
            if difference:
                return difference
        return ""

    def _compare(self, yours: Any, ours: Any) -> str:
        try:
            ours, yours = np.asarray(ours), np.asarray(yours)
            if yours.shape != ours.shape:
                return f"Your result has shape {yours.shape}, and should have shape {ours.shape}."
            if ours.dtype.kind in "OU":
                return "" if np.array_equal(yours, ours) else "That is not the name we find."
            yours, ours = self.canonical(yours.astype(float)), self.canonical(ours.astype(float))
        except (TypeError, ValueError):
            return "Your result should be a number or an array of numbers."
        wrong = ~np.isclose(yours, ours, rtol=1e-6, atol=self.tolerance, equal_nan=True)
        if not wrong.any():
            return ""
        if not np.isfinite(yours[wrong]).all():
            return "Your result holds NaN or infinity: from the input, or a division by zero?"
        if ours.ndim == 0:
            return f"Your value, {yours:.4g}, is too {'large' if yours > ours else 'small'}."
        return f"The shape is right, but {wrong.sum()} of the {wrong.size} values are not."


def exercise(
    hint: str,
    mistakes: dict[str, Callable],
    cases: Sequence[tuple] = (),
    tolerance: float = 1e-6,
    canonical: Callable = np.asarray,
) -> Callable[[Callable], Exercise]:
    """Make an exercise of its worked solution, whose docstring explains it.

    `mistakes` maps a message to a function that makes that mistake. `cases` are the arguments to
    try; an investigation has none, and gets `scans` or `photos` from the lesson. Results agree
    when they are within `tolerance` after `canonical`, which can drop what is free, such as a sign.
    """
    return lambda solution: Exercise(solution, hint, mistakes, cases, tolerance, canonical)


def _run(function: Callable, cases: Sequence[tuple]) -> list:
    """Each call gets its own arrays, so that changing one in place spoils no later check."""
    return [function(*map(copy.copy, case)) for case in cases]


def _length(value: Any) -> int:
    return len(value) if getattr(value, "ndim", 1) else 0


def _blank(answer: Any) -> bool:
    """Whether this is still the lesson's stub, which is `...` or says `return ...`."""
    return not inspect.isfunction(answer) or ... in answer.__code__.co_consts


def _fold(title: str, markdown: str) -> str:
    return f"<details><summary>{title}</summary>\n\n{markdown}\n\n</details>"
