"""Names of people and files, as keyboards and file systems spell them; lesson 10."""

import os
import re
import sys
import unicodedata
from collections import Counter
from pathlib import Path

import pandas as pd

from facecore.sources.batch import say

_INVISIBLE = re.compile("[\u00ad\u200b\u200e\u200f\u202a-\u202e\u2060\ufeff]")


def legible(name: str | Path) -> str:
    r"""A file's name as text that can be printed and saved: a byte that is not UTF-8 is `\xe9`."""
    return os.fsencode(name).decode("utf-8", "backslashreplace")


def on_disk(root: Path, path: str) -> Path:
    """The file that a table's path names: the reverse of `legible`."""
    raw = re.sub(rb"\\x([89a-f][0-9a-f])", lambda m: bytes([int(m[1], 16)]), path.encode())
    return root / raw.decode(sys.getfilesystemencoding(), "surrogateescape")


def tidy(name: str) -> str:
    """A name with single plain spaces, and each accent joined to its letter."""
    return " ".join(_INVISIBLE.sub("", unicodedata.normalize("NFC", name)).split())


def one_spelling(subjects: pd.Series) -> list[str]:
    """Names that differ only in letter case, spaces or the coding of accents are one person."""
    spellings: dict[str, list[str]] = {}
    for name, _ in Counter(sorted(subjects)).most_common():
        spellings.setdefault(tidy(name).lower(), []).append(name)
    merged = [" = ".join(map(repr, names)) for names in spellings.values() if len(names) > 1]
    if merged:
        say(f"Spellings taken for one person: {'; '.join(merged)}.")
    commonest = {name: tidy(names[0]) for names in spellings.values() for name in names}
    return [commonest[name] for name in subjects]
