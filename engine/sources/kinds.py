"""Telling what a file holds from its fields, and reading it with the right reader."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import date
from enum import IntEnum

from engine.core.errors import ForkcastError
from engine.core.places import Place
from engine.sources import spreadsheets
from engine.sources.business import Business, to_place
from engine.sources.files import Stream
from engine.sources.json_records import read_records
from engine.sources.osm import read_map
from engine.sources.records import FriendList, Review, Tally, Tip
from engine.sources.tables import Header, find_header, refuse_table

_FIELD = re.compile(r'"(\w+)"\s*:')
_JSON = re.compile(r'\s*(\{|\[\s*[\[{\]])|.*\n\s*\{\s*"')
_DATA_NAME = re.compile(
    r"(business|restaurant|place|review|rating|tip|friend|user|dataset)[^/]*"
    r"\.(json|jsonl|ndjson|geojson|csv|tsv|xlsx?|ods|tar|tgz|zip)(\.gz)?$",
    re.IGNORECASE,
)


class Kind(IntEnum):
    """What a file holds, in the order in which files are best read."""

    PLACES = 1
    MAP = 2
    ARCHIVE = 3
    REVIEWS = 4
    TIPS = 5
    FRIENDS = 6
    UNUSED = 7
    """Part of a release that we have no use for, such as check-ins."""
    UNKNOWN = 8


_JSON_KINDS = (
    (Kind.REVIEWS, {"business_id", "user_id", "stars"}),
    (Kind.TIPS, {"business_id", "user_id", "text"}),
    (Kind.PLACES, {"business_id", "name"}),
    (Kind.FRIENDS, {"user_id", "friends"}),
    (Kind.MAP, {"features"}),
    (Kind.MAP, {"elements"}),
    (Kind.UNUSED, {"business_id", "checkin_info"}),
    (Kind.UNUSED, {"business_id", "time"}),
    (Kind.UNUSED, {"business_id", "date"}),
    (Kind.UNUSED, {"photo_id"}),
    (Kind.UNUSED, {"user_id", "name"}),
)
_TABLE_KINDS = (
    (Kind.REVIEWS, spreadsheets.RATING_COLUMNS, ("user_id", "business_id", "stars")),
    (Kind.FRIENDS, spreadsheets.FRIEND_COLUMNS, ("user_id", "friend_id")),
    (Kind.FRIENDS, spreadsheets.FRIEND_COLUMNS, ("user_id", "friends")),
    (Kind.TIPS, spreadsheets.TIP_COLUMNS, ("user_id", "business_id", "text")),
    (Kind.UNUSED, {"business_id": (), "checkins": ()}, ("business_id", "checkins")),
    (Kind.UNUSED, {"user_id": (), "name": ()}, ("user_id", "name")),
    # Ratings whose scores we cannot find must not pass for a list of places.
    (Kind.UNKNOWN, {"user_id": ("user", "reviewer")}, ("user_id",)),
    (Kind.PLACES, spreadsheets.PLACE_COLUMNS, ("name",)),
)


@dataclass(slots=True)
class PlaceFile:
    """The places of one file."""

    places: list[Place]
    nameless: int = 0
    stamp: date | None = None


@dataclass(slots=True)
class DataFile:
    """A file of a known kind. Call the one reading method that fits it, once."""

    stream: Stream
    kind: Kind
    header: Header | None = None
    """None for JSON."""
    tally: Tally = field(init=False)

    def __post_init__(self) -> None:
        self.tally = Tally(self.stream.name)

    def places(self) -> PlaceFile:
        if self.kind is Kind.MAP:
            return PlaceFile(*read_map(self.stream, self.tally))
        if self.header:
            return PlaceFile(spreadsheets.read_places(self.stream, self.header, self.tally))
        batches = read_records(self.stream, Business, self.tally)
        return PlaceFile([to_place(business, "yelp") for batch in batches for business in batch])

    def reviews(self) -> Iterator[list[Review]]:
        if self.header:
            return spreadsheets.read_reviews(self.stream, self.header, self.tally)
        return read_records(self.stream, Review, self.tally)

    def tips(self) -> Iterator[list[Tip]]:
        if self.header:
            return spreadsheets.read_tips(self.stream, self.header, self.tally)
        return read_records(self.stream, Tip, self.tally)

    def friends(self) -> Iterator[list[FriendList]]:
        if self.header:
            return spreadsheets.read_friends(self.stream, self.header, self.tally)
        return read_records(self.stream, FriendList, self.tally)


def recognise(stream: Stream, named: bool = False) -> DataFile:
    """What `stream` holds, judged from its head.

    A stray file in a folder or an archive is UNKNOWN. One that the operator `named`, or whose name
    promises data, is refused: going on without it would quietly lose what it should have held.
    """
    if stream.is_tar:
        return DataFile(stream, Kind.ARCHIVE)
    opening = stream.opening
    is_json = bool(_JSON.match(opening))
    if is_json:
        fields = set(_FIELD.findall(opening))
        for kind, needed in _JSON_KINDS:
            if fields >= needed:
                return DataFile(stream, kind)
    elif "\0" not in opening.partition("\n")[0]:
        for kind, columns, required in _TABLE_KINDS:
            header = find_header(stream, columns, required)
            if header and kind is Kind.UNKNOWN:
                break
            # One heading alone, such as "Name", also occurs in licences and read-me files.
            if header and (named or len(header.positions) > 1 or ".csv" in stream.name.lower()):
                return DataFile(stream, kind, header)
    blank = opening.strip() in ("", "[]")
    if not named and (blank or not _DATA_NAME.search(stream.name)):
        return DataFile(stream, Kind.UNKNOWN)
    if is_json:
        raise ForkcastError(
            f"{stream.name} is JSON, but holds no businesses (business_id, name), reviews "
            "(user_id, business_id, stars) or map features. Check that it is the right file."
        )
    raise refuse_table(
        stream, "name (for places), user_id, business_id and stars, or user_id and friend_id"
    )
