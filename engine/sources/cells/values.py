"""Placeholders, yes and no, open and closed, numbers, positions and lines of text."""

import math
import re
import unicodedata
from typing import Any

from engine.language.translation import mark, tr

MAX_NAME = 200

_PLACEHOLDERS = """
    |-|--|---|–|—|?|??|???|.|[]|{}|n/a|n.a.|#n/a|na|<na>|nan|nat|nil|none|null|\\n|undefined|missing
    |unknown|unspecified|not specified|not available|not known|not set|no data|no info|tba|tbc|tbd
    |fixme|non renseigné|non renseignée|non renseigne|inconnu|unbekannt|keine angabe|k.a.|k. a.
    |desconocido|sin datos|no disponible|n/d|n.d.|sconosciuto|onbekend|não informado
"""
_MISSING = frozenset(word.strip() for word in _PLACEHOLDERS.split("|"))
_YES = frozenset(
    re.split(" ", "1 1.0 true yes y t x ✓ ✔ ✅ ☑ wahr vrai verdadero ja oui si sí sim checked")
)
_NO = frozenset(re.split(" ", "0 0.0 false no n f ✗ ✘ ❌ ☐ falsch faux falso nein non não nee"))
_OPEN = re.compile(
    r"(currently |now |still |re)?open(ed)?\b(?! soon).*|operational|operating|active|trading"
    r"|in business|closed now|close[sd]\W+(opens|soon|\d).*|opens .*"
)
_CLOSED = re.compile(
    r"(permanently |perm\.? )?(closed|shut)( down| permanently| for good| forever|( in)? \d{4})?"
    r"|out of business|gone|defunct|inactive"
)
_NUMBER = re.compile(r"[+-]?(\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?", re.IGNORECASE)
_ACCOUNTANTS_MINUS = re.compile(r"\((.+)\)|(.+)-")
_GROUPED = re.compile(r"\d{1,3}([., '’]\d{2,3})*[., '’]\d{3}")
_COUNTED = re.compile(r"\(?(.*?)(k?)\+? ?(?:reviews?|ratings?|votes?)?\)?")
_COMPASS = re.compile(r"(.*?) ?([nsew]?)")
_DEGREES = r"(-?\d{1,3}\.\d+)"
_PAIR = re.compile(rf"(point ?\(|\[)?{_DEGREES}[,; ] *{_DEGREES}[])]?$")
_DECIMAL_COMMAS = re.compile(r"^(-?\d{1,3}),(\d+)[,;/ ]+(-?\d{1,3}),(\d+)$")
_NAMED_DEGREES = re.compile(rf"\b(lat|lon|lng)[a-z]*\W+?{_DEGREES}")
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f]")


def is_missing(cell: str) -> bool:
    """Whether a cell is empty, or holds a placeholder such as "n/a" or "unknown"."""
    return cell.strip().lower() in _MISSING


def parse_flag(cell: str) -> bool | None:
    """Yes or no; None for anything else."""
    word = cell.strip().lower().removesuffix("\ufe0f")
    return True if word in _YES else False if word in _NO else None


def parse_closed(cell: str, yes_is_closed: bool = False) -> bool | None:
    """Whether a place has closed for good, from words such as "closed", or from yes or no."""
    if is_missing(cell):
        return None
    if (flag := parse_flag(cell)) is not None:
        return flag == yes_is_closed
    words = plain(cell).replace("_", " ")
    if _CLOSED.fullmatch(words):
        return True
    if _OPEN.fullmatch(words):
        return False
    raise unreadable(cell, '"{cell}" is not open or closed for good')


def parse_number(cell: str) -> float | None:
    """A measure, in which a lone comma or point is the decimal mark."""
    if is_missing(cell):
        return None
    text = plain(cell).removesuffix("°").replace(",", ".")
    if negative := _ACCOUNTANTS_MINUS.fullmatch(text):
        text = f"-{negative[1] or negative[2]}"
    if not _NUMBER.fullmatch(text) or not math.isfinite(number := float(text)):
        raise unreadable(cell, mark('"{cell}" is not a number'))
    return number


def parse_count(cell: str) -> int | None:
    """A whole number, from "1,204", "1.204", "1.2k" or "(87 reviews)". -1 is unknown."""
    if is_missing(cell):
        return None
    found = _COUNTED.fullmatch(plain(cell))
    text, thousands = found.groups() if found else ("", "")
    try:
        number = parse_number(re.sub(r"\D", "", text) if _GROUPED.fullmatch(text) else text)
    except ValueError:
        number = None
    if number == -1:
        return None
    if number is not None and 0 <= number < 2**31 / (1000 if thousands else 1):
        number = round(number * 1000, 6) if thousands else number
        if number.is_integer():
            return int(number)
    raise unreadable(cell, '"{cell}" is not a count')


def parse_degrees(cell: str, limit: int = 180) -> float | None:
    """A latitude or longitude, from "-70.25", "70,25" or "70.25° W"."""
    if is_missing(cell):
        return None
    found = _COMPASS.fullmatch(plain(cell))
    number = parse_number(found[1] if found and found[2] else cell)
    if number is None or abs(number) > limit:
        raise unreadable(
            cell, mark('"{cell}" is not between -{limit} and {limit} degrees'), limit=limit
        )
    return -abs(number) if found and found[2] in ("s", "w") else number


def parse_position(cell: str) -> tuple[float | None, float | None]:
    """Latitude and longitude from one cell. WKT and GeoJSON put the longitude first."""
    if is_missing(cell):
        return None, None
    text = _DECIMAL_COMMAS.sub(r"\1.\2 \3.\4", plain(cell))
    first_two = _NAMED_DEGREES.findall(text)[:2]
    named = {key.replace("lng", "lon"): float(value) for key, value in first_two}
    if len(named) == 2:
        return position(named["lat"], named["lon"])
    if pair := _PAIR.search(text):
        first, second = float(pair[2]), float(pair[3])
        return position(second, first) if pair[1] else position(first, second)
    raise unreadable(cell, mark('"{cell}" is not a latitude and longitude'))


def position(latitude: float | None, longitude: float | None) -> tuple[float | None, float | None]:
    """Both or neither. Exports write 0 for a coordinate that they do not know."""
    if not latitude or not longitude:
        return None, None
    if not (abs(latitude) <= 90 and abs(longitude) <= 180):
        raise ValueError(
            tr("{numbers} is not a latitude and longitude", numbers=f"{latitude:g}, {longitude:g}")
        )
    return latitude, longitude


def one_line(text: str | None) -> str:
    """Text fit for a list row: single spaces, composed accents, no control characters."""
    line = " ".join((text or "")[: 10 * MAX_NAME].split())
    if not line.isprintable():
        line = _CONTROL.sub("", line)
    return unicodedata.normalize("NFC", line)[:MAX_NAME].strip()


def plain(cell: str) -> str:
    """The start of a cell in lower case, with ordinary digits, spaces and dashes."""
    text = " ".join(unicodedata.normalize("NFKC", cell[:MAX_NAME]).split())
    return re.sub("[−–—‐]", "-", text.removeprefix("'").lower())


def unreadable(cell: str, message: str, **values: object) -> ValueError:
    """`message` is marked for translation if a member's file can cause it."""
    return ValueError(tr(message, cell=one_line(cell)[:40], **values))


def centre(*shapes: Any) -> tuple[float | None, float | None]:
    """The middle of the box around the first of the shapes that has any points."""
    found = next(filter(None, map(points, shapes)), None)
    if not found:
        return None, None
    across, up = zip(*found, strict=True)
    try:
        return position(
            round((min(up) + max(up)) / 2, 7), round((min(across) + max(across)) / 2, 7)
        )
    except ValueError:
        raise ValueError("its position is not in degrees; export in WGS 84 (EPSG:4326)") from None


def points(shape: Any) -> list[tuple[float, float]]:
    """Every (longitude, latitude) in a geometry of GeoJSON, Overpass or ArcGIS."""
    if isinstance(shape, dict):
        if "lat" in shape:
            return [(float(shape["lon"]), float(shape["lat"]))]
        if "minlat" in shape:
            return [(shape["minlon"], shape["minlat"]), (shape["maxlon"], shape["maxlat"])]
        if "x" in shape:
            return [(float(shape["x"]), float(shape["y"]))]
        return points(shape.get("coordinates") or shape.get("geometries") or shape.get("rings"))
    if not isinstance(shape, list) or not shape:
        return []
    if isinstance(shape[0], int | float | str):
        return [(float(shape[0]), float(shape[1]))]
    return [point for part in shape for point in points(part)]
