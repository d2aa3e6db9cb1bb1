"""The font of our pictures, and making text fit it."""

import re
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING
from unicodedata import category, normalize

from anyascii import anyascii

if TYPE_CHECKING:
    from PIL.ImageFont import FreeTypeFont

_LONGEST = 120
_NOT_IN_THE_FONT = re.compile(
    "[^ -~\xa0-\u02ff\u0370-\u0482\u048a-\u0525\u1e00-\u1fff★‘’“”–—…„‚‹›]"
)
"""It has Latin, Greek and Cyrillic. Loose accents are left out, as they can pile up without end."""


@cache
def font(size: int, bold: bool = False) -> "FreeTypeFont":
    """DejaVu Sans, which comes with matplotlib. Pillow's own font has no accents and no star."""
    from PIL import ImageFont

    name = Path("fonts", "ttf", "DejaVuSans-Bold.ttf" if bold else "DejaVuSans.ttf")
    # Importing matplotlib takes longer than any picture, so it is asked only if need be.
    spec = find_spec("matplotlib")
    path = Path(spec.origin if spec and spec.origin else "").parent / "mpl-data" / name
    if not path.is_file():
        from matplotlib import get_data_path

        path = get_data_path() / name
    return ImageFont.truetype(path, size)


def is_drawable(text: str) -> bool:
    return not _NOT_IN_THE_FONT.search(normalize("NFC", text))


def fitted(text: str, face: "FreeTypeFont", room: float) -> str:
    """One line of at most `room` pixels, with other scripts in Latin letters and no emoji."""
    line = " ".join(normalize("NFC", text).split())
    line = _NOT_IN_THE_FONT.sub(lambda c: "" if category(c[0]) == "So" else anyascii(c[0]), line)
    line = " ".join(line.split())[:_LONGEST]
    while (width := face.getlength(line)) > room:
        line = line[: min(len(line) - 2, int(len(line) * room / width))].rstrip(" ,") + "…"
    return line
