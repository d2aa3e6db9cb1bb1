"""Folding names so that spellings of one name compare equal."""

import re

from anyascii import anyascii

_APOSTROPHES = re.compile(r"['`]")
_WORD = re.compile(r"[a-z0-9]+")


def fold(text: str) -> str:
    """Lower-case ASCII words: "Joe's Café & Bar" becomes "joes cafe and bar"."""
    plain = _APOSTROPHES.sub("", anyascii(text).lower()).replace("&", " and ")
    return " ".join(_WORD.findall(plain))
