"""One function over many items: on all cores, cached, and undeterred by a bad item."""

import sys
import warnings
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from joblib import Parallel, delayed
from tqdm import tqdm

from facecore.sources import cache
from facecore.sources.formats.limits import Refusal

Result = TypeVar("Result")

# Why a file was set aside. Only the first is a failure of the method, so only it is scored.
NO_FACE, UNREADABLE, COPY = "no face", "unreadable", "copy"


@dataclass(frozen=True)
class Rejection:
    """What an item gives in place of a result when the function raises `ValueError`."""

    reason: str
    cause: str = NO_FACE


_UNSTEADY = Rejection("it changed or dropped out while it was being read; load again", UNREADABLE)


def each(
    function: Callable[..., Result], calls: Iterable[tuple], label: str
) -> list[Result | Rejection]:
    """`function(*call)` for each call, in order. `label` names the work on the progress bar.

    The function must stand at the top level of a module and depend only on its arguments, on
    code that the module imports, and on data files that this code names. A failure to read a file
    may pass, so it is never cached.
    """
    calls = list(calls)
    entries = cache.entries(function, calls)
    results = [cache.read(entry) for entry in entries]
    todo = [i for i, result in enumerate(results) if result is cache.MISSING]
    workers = Parallel(n_jobs=-1 if len(todo) > 4 else 1, return_as="generator")
    cache_fault = ""
    with warnings.catch_warnings():
        # joblib replaces a worker whose memory has grown, and loses no work. Its warning of that
        # would land in a lesson's output or, where warnings are errors, hang the pool.
        warnings.filterwarnings("ignore", "A worker stopped while some jobs")
        fresh = workers(delayed(_attempt)(function, calls[i]) for i in todo)
        for i, result in zip(todo, progress(fresh, len(todo), label), strict=True):
            if isinstance(result, Rejection) and result.cause == UNREADABLE:
                results[i] = result
            elif entries[i].name == cache.NO_KEY or entries[i].name != cache.key(calls[i]):
                results[i] = _UNSTEADY
            else:
                results[i] = result
                try:
                    cache.write(entries[i], result)
                except ValueError as error:
                    cache_fault = str(error)
    if cache_fault:
        say(f"{cache_fault} Until then, each run prepares the faces again.")
    return results


def _attempt(function: Callable[..., Result], call: tuple) -> Result | Rejection:
    try:
        return function(*call)
    except Refusal as error:
        return Rejection(str(error), UNREADABLE)
    except ValueError as error:
        return Rejection(str(error))
    except (OSError, MemoryError) as error:
        if not any(isinstance(value, Path) for value in call):
            raise  # no file is to blame
        return unreadable(error)


def unreadable(error: OSError | MemoryError) -> Rejection:
    """The system's complaint about a file or a folder, with a remedy."""
    if isinstance(error, MemoryError):
        reason = "there was too little memory for it; reduce it, or close other programs"
    elif isinstance(error, PermissionError):
        reason = "you have no permission to read it; ask its owner, or close what has it open"
    elif isinstance(error, FileNotFoundError):
        reason = "it is missing; check its drive, and that paths start from the manifest's folder"
    else:
        reason = f"it could not be read ({error.strerror or error}); check its drive and load again"
    return Rejection(reason, UNREADABLE)


def say(text: str) -> None:
    """Print, with an escape for each letter that this console lacks."""
    encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
    print(text.encode(encoding, "backslashreplace").decode(encoding))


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
