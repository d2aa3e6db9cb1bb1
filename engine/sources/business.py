"""A business as any Yelp release or any table describes it, and the place that it becomes."""

import ast
import re
import sys
import unicodedata
from functools import lru_cache
from typing import Annotated, Any, TypeAlias

import msgspec

from engine.core.places import Hours, Place
from engine.sources.attributes import in_order, read_attributes
from engine.sources.cells import is_missing, parse_flag
from engine.sources.hours import weekly_hours
from engine.sources.records import Id

MAX_NAME = 200

# Yelp's only categories with a comma in their names, which a joined list would tear apart.
_WITH_COMMAS = (
    "Beer, Wine & Spirits",
    "Books, Mags, Music & Video",
    "Used, Vintage & Consignment",
    "Wills, Trusts, & Probates",
)
_LIST_ITEM = re.compile("|".join([*_WITH_COMMAS, r"[^,;|\s][^,;|\n]*"]))
_CONTROL = re.compile(r"\x1b\[[\d;]*m|[\x00-\x1f\x7f-\x9f]")
_QUOTED_ITEM = re.compile(r"""'([^']*)'|"([^"]*)\"""")
_LAST_LINE = re.compile(r"(?:.*, *)?[A-Z]{2,3}(?: +(\d{5}(?:-\d{4})?|\w{2,4} ?\d\w\w|\w\d\w))?")

_Plain: TypeAlias = str | int | float | bool | None
_Nested: TypeAlias = dict[str, _Plain | dict[str, _Plain] | list[_Plain]] | list[str] | str | None
"""No release nests attributes or hours more than two deep, so that is the limit."""


class Business(msgspec.Struct, gc=False):
    """The union of the fields of Yelp's releases from 2013 to 2022."""

    business_id: Id
    name: str
    address: str | None = None
    full_address: str | None = None
    city: str | None = None
    state: str | None = None
    postal_code: str | int | None = None
    neighborhood: str | None = None
    neighborhoods: list[str] | str | None = None
    latitude: Annotated[float, msgspec.Meta(ge=-90, le=90)] | None = None
    longitude: Annotated[float, msgspec.Meta(ge=-180, le=180)] | None = None
    categories: list[str] | str | None = None
    stars: Annotated[float, msgspec.Meta(ge=0, le=5)] | None = None
    review_count: Annotated[int, msgspec.Meta(ge=0, lt=2**31)] | None = None
    attributes: _Nested = None
    hours: _Nested = None
    open: bool | float | str | None = None
    is_open: bool | float | str | None = None

    def __post_init__(self) -> None:
        self.name = one_line(self.name)
        if not self.name:
            raise ValueError("no name")


def to_place(business: Business, source: str, hours: Hours = ()) -> Place:
    """`hours` stands in where the business has none in one of Yelp's shapes."""
    neighbourhoods = split_list(business.neighborhoods or business.neighborhood)
    address, postal_code = _street(business, neighbourhoods)
    price, features = read_attributes(_structured(business.attributes))
    latitude, longitude = position(business.latitude, business.longitude)
    is_open = business.open if business.is_open is None else business.is_open
    return Place(
        id=business.business_id,
        name=business.name,
        source=source,
        address=address,
        city=sys.intern(one_line(business.city)),
        state=sys.intern(one_line(business.state)),
        postal_code=sys.intern(one_line(str(business.postal_code or postal_code))),
        neighbourhoods=neighbourhoods,
        latitude=latitude,
        longitude=longitude,
        categories=split_list(business.categories),
        average=business.stars if business.stars and business.stars >= 1 else None,
        review_count=business.review_count or 0,
        price=price,
        features=in_order(features),
        hours=weekly_hours(_structured(business.hours)) or hours,
        closed=parse_flag(str(is_open)) is False,
    )


def one_line(text: str | None) -> str:
    """Text fit for a list row: single spaces, composed accents, no control characters."""
    line = " ".join((text or "").split())
    if not line.isprintable():
        line = _CONTROL.sub("", line)
    return unicodedata.normalize("NFC", line)[:MAX_NAME].strip()


def position(latitude: float | None, longitude: float | None) -> tuple[float | None, float | None]:
    """Both or neither. Exports write 0, 0 for a position that they do not know."""
    if latitude is None or longitude is None or latitude == longitude == 0:
        return None, None
    if abs(latitude) > 90 or abs(longitude) > 180:
        raise ValueError(f"{latitude:g}, {longitude:g} is not a latitude and longitude")
    return latitude, longitude


def split_list(value: list[str] | str | None) -> tuple[str, ...]:
    """The distinct items of a list, a printed Python list, or text joined by , ; or |."""
    if isinstance(value, str):
        if value.startswith("["):
            value = [single or double for single, double in _QUOTED_ITEM.findall(value)]
        else:
            value = _LIST_ITEM.findall(value)
    return tuple(dict.fromkeys(filter(None, map(_item, value or ()))))


@lru_cache(maxsize=1 << 12)
def _item(text: str) -> str:
    return "" if is_missing(text) else one_line(text)


def _structured(value: _Nested) -> dict[str, Any] | list[Any]:
    """Exports keep an object as text, printed as JSON or as Python."""
    if not isinstance(value, str):
        return value or {}
    if not value.startswith(("{", "[")):
        return {}
    for parse in (msgspec.json.decode, ast.literal_eval):
        try:
            parsed = parse(value[:10_000])
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        if isinstance(parsed, dict):
            return {str(key): item for key, item in parsed.items()}
        return parsed if isinstance(parsed, list) else {}
    return {}


def _street(business: Business, neighbourhoods: tuple[str, ...]) -> tuple[str, str]:
    """The street address, and the postal code if it is only to be had from `full_address`."""
    if business.address or not business.full_address:
        return one_line(business.address), ""
    lines = [one_line(line) for line in business.full_address.splitlines() if line.strip()]
    postal_code = ""
    if lines and (last := _LAST_LINE.fullmatch(lines[-1])):
        lines, postal_code = lines[:-1], last[1] or ""
    elif len(lines) > 1 and business.city and business.city in lines[-1]:
        lines = lines[:-1]
    return one_line(", ".join(line for line in lines if line not in neighbourhoods)), postal_code
