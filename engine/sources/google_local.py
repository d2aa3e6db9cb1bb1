"""The business and review files of Google Local 2021."""

import re
import sys
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import Annotated

import msgspec

from engine.core.places import Hours, Place
from engine.core.text import fold
from engine.sources.attributes import feature_for, in_order
from engine.sources.cells.hours import typed_hours
from engine.sources.cells.prices import parse_level
from engine.sources.cells.values import one_line, position
from engine.sources.cuisines import with_categories
from engine.sources.files import Stream
from engine.sources.json_records import read_records
from engine.sources.records import (
    NO_TEXT,
    DataFile,
    FileKind,
    Id,
    PlaceFile,
    ReadOptions,
    ReadReport,
    Review,
    TimedReview,
    Tip,
)
from engine.sources.registry import GOOGLE
from engine.sources.trades import eating_categories

_HOSTS = frozenset({"Inn", "General store", "Live music venue", "Night club", "Market"})
"""Main trades whose customers may well come to eat, unlike those of a petrol station."""
_FEATURES = {
    "outdoor seating": "rooftop seating",
    "good for groups": "groups",
    "takeout": "takeout restaurant",
    "delivery": "no contact delivery, delivery restaurant, pizza delivery",
    "reservations": "accepts reservations, reservations required, dinner reservations recommended",
    "wheelchair access": "wheelchair accessible entrance",
    "parking": "wheelchair accessible parking lot, wheelchair accessible car park",
    "alcohol": "beer, wine, cocktails, hard liquor, spirits, bar onsite, bar on site",
    "happy hour": "happy hour drinks, happy hour food",
    "halal": "halal food",
    "live music": "live music venue",
    "tv": "sports, sport",
    "upscale": "upmarket, fine dining restaurant",
}
_FEATURE_OF = {word: feature for feature, words in _FEATURES.items() for word in words.split(", ")}
_ADDRESS = re.compile(r"(?:(.*), )?([^,]+), ([A-Z]{2})(?: (\d{5})(?:-\d{4})?)?(?:, United States)?")
_YEAR_2200_MS = 7_258_118_400_000


class _Business(msgspec.Struct, gc=False):
    gmap_id: Id
    name: str | None = None
    address: str | None = None
    description: str | None = None
    latitude: float | None = None
    longitude: float | None = None
    category: list[str] | None = None
    avg_rating: Annotated[float, msgspec.Meta(ge=0, le=5)] | None = None
    num_of_reviews: Annotated[int, msgspec.Meta(ge=0, lt=2**31)] | None = None
    price: str | None = None
    hours: tuple[tuple[str, str], ...] | None = None
    details: dict[str, list[str] | None] | None = msgspec.field(default=None, name="MISC")
    state: str | None = None
    """Whether it was open when it was looked at."""
    relative_results: tuple[str, ...] | None = None

    def __post_init__(self) -> None:
        self.latitude, self.longitude = position(self.latitude, self.longitude)


class _Review(msgspec.Struct, gc=False):
    """A review, without `name`, which is a real person's and so is never even decoded."""

    gmap_id: Id
    user_id: str | None = None
    rating: Annotated[float, msgspec.Meta(ge=1, le=5)] | None = None
    time: Annotated[float, msgspec.Meta(ge=0, lt=_YEAR_2200_MS)] | None = None
    text: msgspec.Raw = NO_TEXT


def recognise(stream: Stream, options: ReadOptions) -> DataFile | None:
    fields, report = stream.json_fields, ReadReport(stream.name)
    file = partial(DataFile, source=GOOGLE, report=report)
    if fields >= {"gmap_id", "user_id", "rating"}:
        return file(FileKind.REVIEWS, reviews=partial(_read_reviews, stream, report))
    if fields >= {"gmap_id", "name"} and "user_id" not in fields:
        return file(FileKind.PLACES, places=partial(_read_businesses, stream, report))
    return None


def _read_reviews(stream: Stream, report: ReadReport) -> Iterator[list[Review]]:
    for batch in read_records(stream, _Review, report):
        reviews: list[Review] = [
            TimedReview(row.user_id, row.gmap_id, row.rating, None, row.text, row.time or 0)
            for row in batch
            if row.user_id and row.rating
        ]
        report.unrated += len(batch) - len(reviews)
        yield reviews


def _read_businesses(stream: Stream, report: ReadReport) -> PlaceFile:
    """A state has up to half a million businesses of all kinds, so they come one at a time."""
    dropped, descriptions = {"with no name": 0}, []

    def places() -> Iterator[Place]:
        for batch in read_records(stream, _Business, report):
            for business in batch:
                if not one_line(business.name):
                    dropped["with no name"] += 1
                    continue
                if text := one_line(business.description):
                    descriptions.append(Tip(business.gmap_id, text))
                yield _place(business)

    return PlaceFile(places(), dropped=dropped, descriptions=descriptions)


def _place(business: _Business) -> Place:
    name, trades = one_line(business.name), business.category or []
    street, city, state, postal_code = _address(business.address or "", business.name or "")
    details = [word for words in (business.details or {}).values() for word in words or ()]
    is_rated = (business.avg_rating or 0) >= 1
    place = Place(
        id=business.gmap_id,
        name=name,
        source=GOOGLE.name,
        address=street,
        city=sys.intern(city),
        state=sys.intern(state),
        postal_code=sys.intern(postal_code),
        latitude=business.latitude,
        longitude=business.longitude,
        categories=tuple(one_line(trade) for trade in trades if not eating_categories(trade)),
        average=business.avg_rating if is_rated else None,
        review_count=(business.num_of_reviews or 0) if is_rated else 0,
        price=_price(business.price or ""),
        features=in_order(set(filter(None, map(_feature, details + trades)))),
        hours=_hours(business.hours or ()),
        closed=(business.state or "").strip().lower() == "permanently closed",
        related=business.relative_results or (),
    )
    # The first trade is the main one. The others of a restaurant, such as "ATM", are no cuisine.
    if trades and (eating_categories(trades[0]) or trades[0] in _HOSTS):
        if len(trades) > 1 and trades[0].endswith(" restaurant"):
            # Google adds this to every Thai and Chinese place, which are not fusion.
            trades = [trades[0], *(trade for trade in trades[1:] if trade != "Asian restaurant")]
        words = [word for trade in trades for word in eating_categories(trade)]
        return with_categories(place, words) if words else place
    return place


def _address(text: str, name: str) -> tuple[str, str, str, str]:
    """The street, town, state and postal code of "Name, 12 Elm St, Alder, ZZ 00311"."""
    text = one_line(text.removeprefix(f"{name},").replace("\ufffc,", ""))
    if not (found := _ADDRESS.fullmatch(text)):
        return text, "", "", ""
    parts = (found[1] or "").split(", ")
    # A mall or a district may come before the street.
    start = next((at for at, part in enumerate(parts) if re.match(r"\d+\w? \w", part)), 0)
    return ", ".join(parts[start:]), found[2], found[3], found[4] or ""


@lru_cache(maxsize=1 << 12)
def _feature(words: str) -> str | None:
    return feature_for(words) or _FEATURE_OF.get(fold(words))


@lru_cache(maxsize=64)
def _price(signs: str) -> int | None:
    try:
        return parse_level(signs)
    except ValueError:
        return None


@lru_cache(maxsize=1 << 12)
def _hours(days: tuple[tuple[str, str], ...]) -> Hours:
    """Unknown if any day cannot be read, as that day would otherwise pass for a closed one."""
    try:
        week = [typed_hours(f"{day.split()[0]} {times}") for day, times in days]
    except (ValueError, IndexError):
        return ()
    return tuple(sorted({span for spans in week for span in spans}))
