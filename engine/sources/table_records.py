"""Places, ratings, tips and friends from tables: people's own, and the CSV exports of Yelp's."""

import hashlib
from collections.abc import Callable, Iterator
from itertools import islice
from typing import TypeVar

import msgspec

from engine.core.places import Place
from engine.core.text import fold
from engine.sources.attributes import ATTRIBUTE_KEYS, in_order, parse_price, read_attributes
from engine.sources.business import Business, position, split_list, to_place
from engine.sources.cells import (
    day_comes_first,
    is_missing,
    parse_count,
    parse_date,
    parse_flag,
    parse_number,
    parse_stars,
)
from engine.sources.cuisines import add_implied_features, translate_categories
from engine.sources.files import Stream
from engine.sources.hours import DAYS, map_hours, weekly_hours
from engine.sources.records import (
    NO_TEXT,
    DataFile,
    FileKind,
    FriendList,
    PlaceFile,
    ReadOptions,
    ReadReport,
    Review,
    Tip,
)
from engine.sources.registry import TABLE, YELP, Source
from engine.sources.tables import Columns, Header, Row, find_header, read_rows

_BATCH = 20_000

USER = (
    "user",
    "reviewer id",
    "reviewer",
    "member id",
    "member",
    "customer id",
    "customer",
    "uid",
    "user name",
    "author",
    "rater",
    "person",
)
PLACE_ID = ("place id", "restaurant id", "venue id", "item id")
NAME = (
    "business name",
    "restaurant name",
    "place name",
    "venue name",
    "restaurant",
    "place",
    "business",
    "venue",
    "title",
)
STARS = ("rating", "my rating", "your rating", "star rating", "score", "my score", "star")
DATE = ("review date", "date rated", "rated at", "rated on", "timestamp", "created at", "when")
WHERE: Columns = {
    "address": ("street address", "address 1", "address line 1", "street", "addr"),
    "city": ("town", "locality", "municipality"),
    "latitude": ("lat",),
    "longitude": ("lon", "lng", "long"),
}

_TEXT = ("review text", "review", "comment", "comments", "tip")
RATING_COLUMNS: Columns = {
    "user_id": USER,
    "business_id": (*PLACE_ID, *NAME, "item", "name"),
    "stars": STARS,
    "date": DATE,
    "text": _TEXT,
}
TIP_COLUMNS: Columns = {"user_id": USER, "business_id": PLACE_ID, "text": _TEXT, "date": DATE}
FRIEND_COLUMNS: Columns = {
    "user_id": (*USER, "user 1", "user a", "user id 1", "source", "from"),
    "friend_id": ("friend", "user 2", "user b", "user id 2", "target", "to"),
    "friends": ("friend ids",),
}
PLACE_COLUMNS: Columns = {
    "business_id": (*PLACE_ID, "id"),
    "name": NAME,
    **WHERE,
    "full_address": (),
    "state": ("province", "region"),
    "postal_code": ("postcode", "zip", "zip code"),
    "neighborhoods": ("neighborhood", "neighbourhood", "neighbourhoods", "district"),
    "categories": ("category", "tags", "type"),
    "cuisine": ("cuisines", "cuisine type", "type of food", "food"),
    "stars": ("average", "average rating", "avg rating", "average stars", *STARS),
    "review_count": ("number of reviews", "num reviews", "reviews", "ratings", "votes"),
    "price": ("price level", "cost"),
    "features": ("diet", "diets", "amenities"),
    "attributes": (),
    "hours": ("opening hours", "opening times"),
    "is_open": ("open",),
    "closed": ("is closed", "permanently closed"),
    **{day: (f"hours.{day}", day[:3]) for day in DAYS},
    **{f"hours.{day}.{end}": () for day in DAYS for end in ("open", "close")},
    **{f"attributes.{key}": (key,) for key in ATTRIBUTE_KEYS},
}
_YELP_HEADINGS = (
    {"business_id", "stars", "review_count", "is_open", "categories"},
    {"business_id", "stars", "review_count", "open", "categories"},
    {"review_id", "user_id", "business_id", "stars"},
    {"user_id", "friends", "yelping_since"},
)
_LAYOUTS = (
    (FileKind.REVIEWS, RATING_COLUMNS, ("user_id", "business_id", "stars")),
    (FileKind.FRIENDS, FRIEND_COLUMNS, ("user_id", "friend_id")),
    (FileKind.FRIENDS, FRIEND_COLUMNS, ("user_id", "friends")),
    (FileKind.TIPS, TIP_COLUMNS, ("user_id", "business_id", "text")),
    (FileKind.UNUSED, {"business_id": (), "checkins": ()}, ("business_id", "checkins")),
    (FileKind.UNUSED, {"user_id": (), "name": ()}, ("user_id", "name")),
    # Ratings whose scores we cannot find must not pass for a list of places.
    (None, {"user_id": ("user", "reviewer")}, ("user_id",)),
    (FileKind.PLACES, PLACE_COLUMNS, ("name",)),
)

Record = TypeVar("Record")


def recognise(stream: Stream, options: ReadOptions) -> DataFile | None:
    if stream.is_json or "\0" in stream.opening.partition("\n")[0]:
        return None
    for kind, columns, required in _LAYOUTS:
        if header := find_header(stream, columns, required):
            if kind is None:
                return None
            # One heading alone, such as "Name", also occurs in licences and read-me files.
            if options.named or len(header.positions) > 1 or ".csv" in stream.name.lower():
                return _data_file(kind, stream, header)
    return None


def _data_file(kind: FileKind, stream: Stream, header: Header) -> DataFile:
    """Only a table with the headings of Yelp's own files counts as Yelp's."""
    headings = {fold(cell).replace(" ", "_") for cell in header.cells}
    source = YELP if any(headings >= theirs for theirs in _YELP_HEADINGS) else TABLE
    report = ReadReport(stream.name)
    return DataFile(
        kind,
        source,
        report,
        places=lambda: _read_places(stream, header, source, report),
        reviews=lambda: _batches(stream, header, _review, report),
        tips=lambda: _batches(stream, header, _tip, report),
        friends=lambda: _batches(stream, header, _friend_list, report),
    )


def _read_places(stream: Stream, header: Header, source: Source, report: ReadReport) -> PlaceFile:
    rows = list(read_rows(stream, header, report.skip))
    places = _convert(rows, lambda row: _place(row, source.name), report)
    report.check()
    if source is YELP:
        return PlaceFile(add_implied_features(places))
    return PlaceFile(translate_categories(places, is_list=True))


def _batches(
    stream: Stream, header: Header, convert: Callable[[dict[str, str]], Record], report: ReadReport
) -> Iterator[list[Record]]:
    rows = read_rows(stream, header, report.skip)
    settling: list[tuple[int, str]] = []
    while batch := list(islice(rows, _BATCH)):
        if "date" in header.positions:
            settling = _standardise_dates(stream.name, batch, settling)
        yield _convert(batch, convert, report)
    report.check()


def _standardise_dates(
    name: str, rows: list[Row], first_dates: list[tuple[int, str]]
) -> list[tuple[int, str]]:
    """Rewrite the date cells in ISO 8601. Returns the dates that tell how the column is written."""
    dates = [(line, row["date"]) for line, row in rows if row["date"][4:5] != "-"]
    day_first = day_comes_first(name, first_dates + dates)
    for _, row in rows:
        if row["date"][4:5] != "-":
            try:
                moment = parse_date(row["date"], day_first)
            except ValueError:
                continue  # The rating is still good. Its date is counted as unreadable later.
            row["date"] = f"{moment:%Y-%m-%d %H:%M:%S}" if moment else ""
    return first_dates or dates


def _convert(
    rows: list[Row], convert: Callable[[dict[str, str]], Record], report: ReadReport
) -> list[Record]:
    records = []
    for line, row in rows:
        try:
            records.append(convert(row))
            report.good += 1
        except ValueError as error:
            report.skip(line, str(error))
    return records


def _needed(row: dict[str, str], column: str) -> str:
    if not row[column] or row[column] == "#NAME?":  # A spreadsheet's ruin of an id such as "-x1".
        raise ValueError(f"no {column}")
    return row[column]


def _review(row: dict[str, str]) -> Review:
    if (stars := parse_stars(row["stars"])) is None:
        raise ValueError("no stars")
    text = msgspec.Raw(msgspec.json.encode(row["text"])) if row.get("text") else NO_TEXT
    return Review(
        _needed(row, "user_id"), _needed(row, "business_id"), stars, row.get("date"), text
    )


def _tip(row: dict[str, str]) -> Tip:
    return Tip(_needed(row, "business_id"), row["text"], row.get("date"))


def _friend_list(row: dict[str, str]) -> FriendList:
    friends = split_list(row.get("friend_id") or row.get("friends"))
    return FriendList(_needed(row, "user_id"), list(friends))


def _place(row: dict[str, str], source: str) -> Place:
    cells = {column: cell for column, cell in row.items() if not is_missing(cell)}
    latitude, longitude = position(
        parse_number(cells.get("latitude", "")), parse_number(cells.get("longitude", ""))
    )
    # A "cuisine" column says that the row is a restaurant, even where we do not know the word.
    cuisines = ("Restaurants", *split_list(cells["cuisine"])) if "cuisine" in cells else ()
    business = Business(
        business_id=_needed(row, "business_id") if row.get("business_id") else _made_up_id(row),
        name=row["name"],
        address=cells.get("address", "").strip('"'),
        full_address=cells.get("full_address"),
        city=cells.get("city"),
        state=cells.get("state"),
        postal_code=cells.get("postal_code", "").removesuffix(".0"),
        neighborhoods=cells.get("neighborhoods"),
        latitude=latitude,
        longitude=longitude,
        categories=[*split_list(cells.get("categories")), *cuisines],
        stars=_average(cells.get("stars", "")),
        review_count=parse_count(cells.get("review_count", "")),
        attributes=cells.get("attributes"),
        hours=cells.get("hours"),
        is_open=False if parse_flag(cells.get("closed", "")) else cells.get("is_open"),
    )
    if source == YELP.name and business.name[0] == business.name[-1] == '"':
        business.name = business.name.strip('"') or business.name  # One export quotes twice.
    hours = weekly_hours(_hours_by_day(cells)) or map_hours(cells.get("hours", ""))
    return _with_attribute_columns(to_place(business, source, hours), cells)


def _average(cell: str) -> float | None:
    """Lists write 0 for a place that nobody has rated."""
    return parse_stars(cell) if cell.strip("0.,") else None


def _made_up_id(row: dict[str, str]) -> str:
    """The same for the same place in every import, wherever its row is moved to."""
    where = [row.get(column, "") for column in ("name", "address", "full_address", "city")]
    if not any(where[1:3]):
        where += [row.get("latitude", ""), row.get("longitude", "")]
    return hashlib.sha256("|".join(map(fold, where)).encode()).hexdigest()[:12]


def _hours_by_day(cells: dict[str, str]) -> dict[str, str]:
    return {
        day: cells.get(day) or f"{cells.get(f'hours.{day}.open')}-{cells.get(f'hours.{day}.close')}"
        for day in DAYS
        if day in cells or f"hours.{day}.open" in cells
    }


def _with_attribute_columns(place: Place, cells: dict[str, str]) -> Place:
    attributes = {key[11:]: cell for key, cell in cells.items() if key.startswith("attributes.")}
    attributes |= dict.fromkeys(split_list(cells.get("features")), "yes")
    price, features = read_attributes(attributes)
    return msgspec.structs.replace(
        place,
        price=parse_price(cells.get("price", "")) or price or place.price,
        features=in_order(features.union(place.features)),
    )
