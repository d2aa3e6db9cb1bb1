"""Saved answers of Yelp's API: searches and single businesses, alone, in a list or one a line."""

from collections.abc import Iterator
from typing import Annotated, Any

import msgspec
from msgspec.structs import replace

from engine.core.places import Hours, Place
from engine.sources.attributes import feature_for, in_order
from engine.sources.business import Business, to_place
from engine.sources.cells.contacts import first_phone
from engine.sources.cells.hours import DAYS, weekly_hours
from engine.sources.cells.prices import parse_level
from engine.sources.cuisines import mostly_eateries, translate_categories
from engine.sources.files import Stream
from engine.sources.json_records import read_documents, shape_fault
from engine.sources.records import Id, PlaceFile, ReadReport
from engine.sources.registry import YELP

_WRAPPERS = ("businesses", "business", "search", "data")


class _Category(msgspec.Struct):
    title: str = ""
    alias: str = ""


class _Coordinates(msgspec.Struct):
    latitude: Annotated[float, msgspec.Meta(ge=-90, le=90)] | None = None
    longitude: Annotated[float, msgspec.Meta(ge=-180, le=180)] | None = None


class _Location(msgspec.Struct):
    address1: str | None = None
    address2: str | None = None
    city: str | None = None
    state: str | None = None
    zip_code: str | int | None = None


class _Opening(msgspec.Struct):
    day: Annotated[int, msgspec.Meta(ge=0, le=6)]
    start: str
    end: str


class _Week(msgspec.Struct):
    open: list[_Opening] = []


class _Listing(msgspec.Struct):
    id: Id
    name: str
    rating: Annotated[float, msgspec.Meta(ge=0, le=5)] | None = None
    review_count: Annotated[int, msgspec.Meta(ge=0, lt=2**31)] | None = None
    price: str | None = None
    is_closed: bool | None = None
    display_phone: str | None = None
    phone: str | int | None = None
    categories: list[_Category] | None = None
    coordinates: _Coordinates | None = None
    location: _Location | None = None
    transactions: list[str] | None = None
    hours: list[_Week] | None = None
    business_hours: list[_Week] | None = None


def is_answer(fields: set[str]) -> bool:
    """Whether a JSON file with these fields comes from the API."""
    if "businesses" in fields:
        return "total" in fields or fields >= {"id", "name"}
    return fields >= {"id", "name", "alias", "review_count"}


def read_answers(stream: Stream, report: ReadReport) -> PlaceFile:
    report.unit = "business"
    places = []
    for number, item in enumerate(_listings(read_documents(stream)), 1):
        try:
            places.append(_place(msgspec.convert(item, _Listing, strict=False), number, report))
            report.good += 1
        except (ValueError, msgspec.ValidationError) as error:
            report.skip(number, shape_fault(error))
    report.check()
    return PlaceFile(translate_categories(places, is_list=mostly_eateries(places)))


def _listings(documents: list[Any]) -> Iterator[Any]:
    waiting = documents[::-1]
    while waiting:
        value = waiting.pop()
        if isinstance(value, list):
            waiting += value[::-1]
        elif isinstance(value, dict) and (key := next((k for k in _WRAPPERS if k in value), None)):
            waiting.append(value[key])
        else:
            yield value


def _place(listing: _Listing, number: int, report: ReadReport) -> Place:
    where, spot = listing.location or _Location(), listing.coordinates or _Coordinates()
    business = Business(
        business_id=listing.id,
        name=listing.name,
        address=", ".join(filter(None, (where.address1, where.address2))),
        city=where.city,
        state=where.state,
        postal_code=where.zip_code,
        latitude=spot.latitude,
        longitude=spot.longitude,
        categories=[category.title or category.alias for category in listing.categories or ()],
        stars=listing.rating,
        review_count=listing.review_count,
        is_open=not listing.is_closed,
    )
    price = None
    try:
        price = parse_level(listing.price or "")
    except ValueError as error:
        report.skip_cell("price", number, str(error))
    return replace(
        to_place(business, YELP.name),
        price=price,
        features=in_order(set(filter(None, map(feature_for, listing.transactions or ())))),
        hours=_hours(listing.hours or listing.business_hours or []),
        phone=first_phone([listing.display_phone, str(listing.phone or "")]),
    )


def _hours(weeks: list[_Week]) -> Hours:
    """Here, unlike in a release, 0000 to 0000 is a whole day."""
    openings = weeks[0].open if weeks else []
    return weekly_hours([f"{DAYS[span.day]} {span.start}-{span.end}" for span in openings])
