"""One function over many items: on all cores, cached, and undeterred by a bad item."""

import sys
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from joblib import Parallel, delayed
from tqdm import tqdm

from facecore.sources import cache
from facecore.sources.limits import Refusal

Result = TypeVar("Result")

# Why a file was set aside. Only the first is a failure of the method, so only it is scored.
NO_FACE, UNREADABLE, COPY = "no face", "unreadable", "copy"


@dataclass(frozen=True)
class Rejection:
    """What an item gives in place of a result when the function raises `ValueError`."""

    reason: str
    cause: str = NO_FACE


def each(
    function: Callable[..., Result], calls: Iterable[tuple], label: str
) -> list[Result | Rejection]:
    """`function(*call)` for each call, in order. `label` names the work on the progress bar.

    The function must stand at the top level of a module and depend only on its arguments, on
    code that the module imports, and on data files that this code names.
    """
    calls = list(calls)
    entries = cache.entries(function, calls)
    results = [cache.read(entry) for entry in entries]
    todo = [i for i, result in enumerate(results) if result is cache.MISSING]
    workers = Parallel(n_jobs=-1 if len(todo) > 4 else 1, return_as="generator")
    with warnings.catch_warnings():
        # joblib replaces a worker whose memory has grown, and loses no work. Its warning of that
        # would land in a lesson's output or, where warnings are errors, hang the pool.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        fresh = workers(delayed(_attempt)(function, calls[i]) for i in todo)
        for i, result in zip(todo, progress(fresh, len(todo), label), strict=True):
            cache.write(entries[i], result)
            results[i] = result
    return results


def _attempt(function: Callable[..., Result], call: tuple) -> Result | Rejection:
    try:
        return function(*call)
    except Refusal as error:
        return Rejection(str(error), UNREADABLE)
    except ValueError as error:
        return Rejection(str(error))


def progress(items: Iterable | None, total: int, label: str) -> tqdm:
    """A bar for work that lasts over two seconds, shown only to a person and wiped after."""
    kernel = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)()
    request = getattr(kernel, "parent_header", None) or {}
    watched = request.get("content", {}).get("allow_stdin")  # false in a notebook run by a script
    screen = _CellLine() if watched else sys.__stderr__
    return tqdm(items, label, total, False, screen, ncols=80, nrows=20, disable=None, delay=2)


class _CellLine:
    """One line of a cell's output that each write replaces, as in a terminal."""

    encoding = "utf-8"
    handle: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        if text:
            content = {"text/plain": text.strip()} if text.strip() else {}
            self.handle = self.handle or display({}, raw=True, display_id=True)
            self.handle.update(content, raw=True)

    def flush(self) -> None:
        pass
