"""Where the data, the lessons and compiled code lie, in a checkout or in an installed package."""

import atexit
import os
import shutil
import sys
import tempfile
import warnings
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).resolve().parent
_ROOT = PACKAGE.parent if (PACKAGE.parent / "data" / "head.npz").exists() else PACKAGE / "_bundled"
DATA = _ROOT / "data"
NOTEBOOKS = _ROOT / "notebooks"
DOCS = _ROOT / "docs"


def find_room() -> None:
    """Numba will not run with nowhere to keep compiled loops. If its usual folder is read-only or
    full, use the user's cache or a temporary folder.
    """
    if _takes_data(Path(os.environ.get("NUMBA_CACHE_DIR") or PACKAGE / "__pycache__")):
        return
    folder = platformdirs.user_cache_path("numba", False)
    if not _takes_data(folder):
        try:
            folder = Path(tempfile.mkdtemp(prefix="facecore-"))
        except OSError:
            remedy = "Free some disk space, or set TMPDIR to a folder that you may write to."
            warnings.warn(f"facecore has nowhere to keep compiled code. {remedy}", stacklevel=2)
            return
        atexit.register(shutil.rmtree, folder, ignore_errors=True)
    os.environ["NUMBA_CACHE_DIR"] = str(folder)  # worker processes inherit it
    if "numba" in sys.modules:
        sys.modules["numba"].config.reload_config()


def _takes_data(folder: Path) -> bool:
    # Not tempfile, which on Windows tries other names for hours in a folder that it may not use.
    probe = folder / f"probe-{os.urandom(8).hex()}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        probe.touch()
        try:
            probe.write_bytes(b"x")
        finally:
            probe.unlink()
    except OSError:
        return False
    return True
