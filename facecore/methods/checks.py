"""What every method asks of its input."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from numbers import Integral
from typing import TypeVar

import numpy as np
from numpy.typing import ArrayLike

T = TypeVar("T")


def finite(values: ArrayLike, what: str, *dimensions: int) -> np.ndarray:
    """`values` as float64, so that integers cannot wrap round. `what` names them in an error."""
    array = np.asarray(values)
    if array.dtype.kind == "c":
        raise ValueError(f"The {what} are complex: give real numbers, such as their `abs`.")
    array = array.astype(float, copy=False)
    if array.size == 0:
        raise ValueError(f"There are no {what}: give at least one.")
    if dimensions and array.ndim not in dimensions:
        wanted = " or ".join(map(str, dimensions))
        raise ValueError(f"The {what} have shape {array.shape}: give an array of {wanted} axes.")
    if not np.isfinite(array).all():
        raise ValueError(f"The {what} hold NaN or infinity: fill or drop those values first.")
    return array


def check_count(count: int | None, what: str) -> None:
    """Refuse all but None, which means "all of them", and the whole numbers from 1 up."""
    if count is not None and not (isinstance(count, Integral) and count >= 1):
        raise ValueError(f"{what} is {count!r}: give a whole number from 1 up, or None for all.")


def check_fitted(model: object, learnt: str) -> None:
    """Refuse a model that lacks the attribute which `fit` gives it."""
    if not hasattr(model, learnt):
        raise ValueError(f"This {type(model).__name__} has learnt nothing yet: call `fit` first.")


def check_greys(images: np.ndarray, trained_on: tuple[float, float]) -> None:
    """Refuse 8-bit or 16-bit greys after training on the range 0 to 1, and the reverse."""
    first = images[0] if images.ndim == 3 else images  # one image of a stack tells the scale
    ranges = (float(first.min()), float(first.max())), trained_on
    for (low, high), (darkest, brightest) in (ranges, ranges[::-1]):
        if -0.25 <= low < high <= 1.25 and darkest >= 0 and brightest > 16:
            raise ValueError(
                f"These images reach {ranges[0][1]:.3g}, and the training images reached "
                f"{trained_on[1]:.3g}. Give both on one scale: divide 8-bit greys by 255."
            )


def look_up(table: Mapping[str, T], name: str, what: str) -> T:
    """`table[name]`, or an error that lists the choices."""
    if not isinstance(name, str) or name not in table:
        raise ValueError(f"Unknown {what} {name!r}: choose from {', '.join(table)}.")
    return table[name]


def check_options(method: Callable, name: object, options: Iterable[str], after: int) -> None:
    """Refuse an option that a method lacks. Its options come `after` so many sets of faces."""
    known = list(inspect.signature(method).parameters)[after:]
    if unknown := [option for option in options if option not in known]:
        takes = ", ".join(known) or "none"
        raise ValueError(f"The method {name!r} has no option {unknown[0]!r}: it takes {takes}.")
