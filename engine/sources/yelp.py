"""Recognising Yelp's JSON, and reading the files of its releases."""

from functools import partial

from engine.sources.business import Business, to_place
from engine.sources.cuisines import with_implied_features
from engine.sources.files import Stream
from engine.sources.json_records import read_records
from engine.sources.records import (
    DataFile,
    FileKind,
    FriendList,
    PlaceFile,
    ReadOptions,
    ReadReport,
    Review,
    Tip,
)
from engine.sources.registry import YELP
from engine.sources.yelp_api import is_answer, read_answers

_UNUSED = (
    {"business_id", "checkin_info"},
    {"business_id", "time"},
    {"business_id", "date"},
    {"photo_id"},
    {"user_id", "name"},
)
_NOT_YELPS = {"cuisine", "cuisines", "category", "lat", "geometry", "website", "opening_hours"}


def recognise(stream: Stream, options: ReadOptions) -> DataFile | None:
    fields, report = stream.json_fields, ReadReport(stream.name)
    file = partial(DataFile, source=YELP, report=report)
    if fields >= {"business_id", "user_id", "stars"}:
        return file(FileKind.REVIEWS, reviews=partial(read_records, stream, Review, report))
    if fields >= {"business_id", "user_id", "text"}:
        return file(FileKind.TIPS, tips=partial(read_records, stream, Tip, report))
    if _is_own_list(fields):
        return None
    if fields >= {"business_id", "name"}:
        return file(FileKind.PLACES, places=partial(_read_businesses, stream, report))
    if is_answer(fields):
        return file(FileKind.PLACES, places=partial(read_answers, stream, report))
    if fields >= {"user_id", "friends"}:
        return file(FileKind.FRIENDS, friends=partial(read_records, stream, FriendList, report))
    return file(FileKind.UNUSED) if any(fields >= needed for needed in _UNUSED) else None


def _is_own_list(fields: set[str]) -> bool:
    """Whether places have fields that Yelp never gives, and so are for the table reader."""
    if "review_count" in fields and not fields.isdisjoint({"stars", "alias"}):
        return "geometry" in fields
    others = {"rating", "price", "phone"} if "business_id" in fields else set()
    return "name" in fields and not fields.isdisjoint(_NOT_YELPS | others)


def _read_businesses(stream: Stream, report: ReadReport) -> PlaceFile:
    batches = read_records(stream, Business, report)
    places = (to_place(business, YELP.name) for batch in batches for business in batch)
    return PlaceFile(with_implied_features(places))
