"""Opening an image by its content, whatever its name; lesson 10."""

import re
from pathlib import Path

SIGNATURES = {
    rb"\xff\xd8\xff": "JPEG",
    rb"\x89PNG": "PNG",
    rb"GIF8[79]a": "GIF",
    rb"BM.{13}\0\0\0": "BMP",
    rb"P[1-6f]\s+(#|\d+\s+\d)": "PPM",
    rb"II[*+]\0|MM\0[*+]": "TIFF",
    rb"RIFF....WEBP": "WEBP",
    rb"....ftyp(avi[fs]|mif1(....)+avif)": "AVIF",
    rb"....ftyp(hei[cxms]|hev[cxms]|m[is]f1)": "HEIF",
}


def decoder_for(path: Path) -> str | None:
    """The decoder that a file's first bytes call for, if they are an image's."""
    with path.open("rb") as file:
        start = file.read(32)
    for signature, decoder in SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            return decoder
    return None
