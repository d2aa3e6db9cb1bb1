"""A business as any Yelp release or any table describes it, and the place that it becomes."""

import re
import sys
from typing import Annotated, Any, TypeAlias

import msgspec

from engine.core.places import Place
from engine.sources.attributes import in_order, read_attributes, read_lacks
from engine.sources.cells.hours import weekly_hours
from engine.sources.cells.lists import parse_printed, split_list
from engine.sources.cells.values import one_line, parse_flag, position
from engine.sources.records import Id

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


def to_place(business: Business, source: str) -> Place:
    neighbourhoods = _names(business.neighborhoods or business.neighborhood)
    address, postal_code = _street(business, neighbourhoods)
    attributes = _structured(business.attributes)
    price, features = read_attributes(attributes)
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
        categories=_names(business.categories),
        average=business.stars if business.stars and business.stars >= 1 else None,
        review_count=business.review_count or 0,
        price=price,
        features=in_order(features),
        hours=weekly_hours(_structured(business.hours)),
        closed=parse_flag(str(is_open)) is False,
        lacks=in_order(read_lacks(attributes) - features),
    )


def _structured(value: _Nested) -> dict[str, Any] | list[Any]:
    """Exports keep an object as text, printed as JSON or as Python."""
    return (parse_printed(value) if isinstance(value, str) else value) or {}


def _names(value: list[str] | str | None) -> tuple[str, ...]:
    try:
        return split_list(value)
    except ValueError:
        return ()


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
