"""Places from tables: people's own, and the CSV exports of Yelp's."""

import hashlib
import re
from collections import Counter
from collections.abc import Sequence
from datetime import date
from functools import partial

from msgspec.structs import replace

from engine.core.addresses import split_address, split_town
from engine.core.display import some
from engine.core.places import MINUTES_PER_DAY, Hours, Place
from engine.core.text import fold, romanised
from engine.sources.attributes import feature_for, in_order, read_attributes, read_lacks
from engine.sources.business import Business, to_place
from engine.sources.cells.contacts import other_names, parse_phone, parse_website
from engine.sources.cells.dates import parse_date
from engine.sources.cells.hours import DAYS, days_named, typed_hours, weekly_hours
from engine.sources.cells.lists import parse_printed, split_list
from engine.sources.cells.map_hours import parse_hours
from engine.sources.cells.prices import PriceColumn
from engine.sources.cells.scales import STARS, to_stars
from engine.sources.cells.values import (
    is_missing,
    parse_closed,
    parse_count,
    parse_degrees,
    parse_flag,
    parse_position,
    position,
    unreadable,
)
from engine.sources.cuisines import (
    is_unfamiliar,
    mostly_eateries,
    translate_categories,
    with_implied_features,
)
from engine.sources.languages.words import Language
from engine.sources.records import PlaceFile
from engine.sources.registry import YELP, Source
from engine.sources.tables.fields import MORE_CATEGORIES
from engine.sources.tables.rating_rows import decide_scale
from engine.sources.tables.rows import ReportedTable, Row
from engine.sources.trades import path_categories

_ATTRIBUTE = "attributes."
_CATERS_FOR = re.compile(r".* (options|friendly)", re.IGNORECASE)
_DENIED = re.compile(r"(?:no|not) (.+)", re.IGNORECASE)
_YELP_TIME = re.compile(r"\d:\d(?!\d)|['\"]close['\"]")
_YEAR = re.compile(r"\d{4}(\.0)?")
_ADDRESS_KEYS = {
    **dict.fromkeys(("address", "address1", "street"), "address"),
    **dict.fromkeys(("zip_code", "zipcode", "postcode", "postal_code"), "postal_code"),
    "city": "city",
    "state": "state",
}
_TOTALS = ("total", "totals", "grand total", "sum", "average")
_TELL_BRANCHES_APART = ("neighbourhood", "postal_code", "state", "position", "review_count")


def read_places(table: ReportedTable, source: Source, scale: str, is_release: bool) -> PlaceFile:
    """A cell that cannot be read costs its place only that field."""
    rows, report = list(table.rows()), table.report
    if rows and _is_total(rows[-1][1], table.header.languages):
        report.notes.append(f"Line {rows.pop()[0]} is a total, and not a place.")
    reader = _PlaceReader(table, rows, source, scale, is_release)
    places = []
    for row in rows:
        try:
            places.append(reader.place(row))
            report.good += 1
        except ValueError as error:
            report.skip(row[0], str(error))
    report.check()
    report.note_uncategorised(places)
    if is_release:
        return PlaceFile(with_implied_features(places))
    # Only a directory of all trades files them under paths, so none is presumed to serve food.
    is_list = not any(" > " in cells.get("categories", "") for _, cells in rows)
    if source is YELP:  # It has a category for every kind of restaurant.
        is_list = is_list and mostly_eateries(places)
    if is_list and not mostly_eateries(places):
        unknown = Counter(w for p in places if is_unfamiliar(p.categories) for w in p.categories)
        if names := some([name for name, _ in unknown.most_common()], 10):
            report.notes.append(f"Unfamiliar categories, taken for restaurants: {names}.")
    return PlaceFile(translate_categories(places, is_list))


def read_position(table: ReportedTable, row: Row) -> tuple[float | None, float | None]:
    """From a column each for latitude and longitude, or from one for both."""
    latitude = table.cell(row, "latitude", partial(parse_degrees, limit=90))
    longitude = table.cell(row, "longitude", parse_degrees)
    if latitude and longitude:
        return position(latitude, longitude)
    return table.cell(row, "position", parse_position) or (None, None)


def made_up_id(*parts: str) -> str:
    """An id that is the same for the same place in every import, wherever its row is moved to."""
    return hashlib.sha256("|".join(map(romanised, parts)).encode()).hexdigest()[:12]


def _address_cells(printed: str) -> dict[str, str]:
    """The parts of an address that a data frame left as a printed object."""
    parsed = parse_printed(printed)
    parts = parsed.items() if isinstance(parsed, dict) else ()
    return {_ADDRESS_KEYS[key]: str(part) for key, part in parts if key in _ADDRESS_KEYS and part}


def _has_passed(cell: str) -> bool:
    """Whether a date, or a year, is today or earlier."""
    moment = parse_date(f"{cell[:4]}-01-01" if _YEAR.fullmatch(cell) else cell, day_first=False)
    return moment is not None and moment.isoformat()[:10] <= date.today().isoformat()


def _is_total(row: dict[str, str], languages: Sequence[Language]) -> bool:
    has_site = any(row.get(field) for field in ("address", "city", "cuisine", "categories"))
    name = fold(row["name"])
    is_sum = name in _TOTALS or any(each.words("totals").fullmatch(name) for each in languages)
    return is_sum and not has_site


class _PlaceReader:
    """Holds what is decided once for a whole table: the scale, and how prices are written."""

    def __init__(
        self, table: ReportedTable, rows: list[Row], source: Source, scale: str, is_release: bool
    ) -> None:
        self._table, self._source, self._is_release = table, source, is_release
        self._fields = fields = table.header.positions
        self._scale, self._prices = STARS, PriceColumn("", ())
        if "stars" in fields:
            cells = Counter(row["stars"] for _, row in rows)
            self._scale = decide_scale(table, cells, source, scale, averages=True)
        if "price" in fields:
            heading = table.header.heading("price")
            self._prices = PriceColumn(
                table.header.worded("price", "prices"), (row["price"] for _, row in rows)
            )
            if self._prices.is_relative:
                table.report.notes.append(
                    f'The amounts under "{heading}" became $ to $$$$ by comparison with each other.'
                )
        self._branches: dict[str, list[str]] = {}

    def place(self, row: Row) -> Place:
        read = partial(self._table.cell, row)
        # A table with a column for each language may name a place in only one.
        row[1]["name"] = row[1]["name"] or "".join(self._list(row, "other_names")[:1])
        cells = {field: cell for field, cell in row[1].items() if not is_missing(cell)}
        if cells.get("address", "").startswith("{"):
            cells = _address_cells(cells.pop("address")) | cells
        elif lines := parse_printed(cells.get("address", "")):
            cells["address"] = ", ".join(map(str, filter(None, lines)))
        if cells.get("house_number", " ")[0].isdigit() and "address" in cells:
            parts, languages = (
                [cells["house_number"], cells["address"]],
                self._table.header.languages,
            )
            is_last = languages and all(each.house_number_last for each in languages)
            cells["address"] = " ".join(parts[::-1] if is_last else parts)
        business = Business(
            business_id=self._id(row[1]),
            name=row[1]["name"],
            address=cells.get("address", "").strip('"'),
            full_address=cells.get("full_address"),
            city=cells.get("city"),
            state=cells.get("state"),
            postal_code=cells.get("postal_code", "").removesuffix(".0"),
            attributes=cells.get("attributes"),
        )
        if not self._is_release:
            self._split_address(business)
        elif business.name[0] == business.name[-1] == '"':
            business.name = business.name.strip('"') or business.name  # One export quotes twice.
        business.latitude, business.longitude = read_position(self._table, row)
        business.neighborhoods = [
            name for name in self._list(row, "neighbourhood") if name != business.city
        ]
        business.categories, caters_for = self._categories(row)
        place = to_place(business, self._source.name)
        closed = (
            read("closed", partial(parse_closed, yes_is_closed=True)),
            read("is_open", parse_closed),
            read("status", parse_closed),
            read("date_closed", _has_passed),
        )
        listed = self._list(row, "features")
        features = {*place.features, *caters_for, *self._features(row, cells)}
        features.update(filter(None, map(feature_for, listed)))
        denied = (feature_for(found[1]) or "" for found in map(_DENIED.match, listed) if found)
        columns = {
            field.removeprefix(_ATTRIBUTE): cell
            for field, cell in row[1].items()
            if field.startswith(_ATTRIBUTE)
        }
        off = self._table.cell(row, "days_off", days_named) or ()
        return replace(
            place,
            average=self._table.cell(row, "stars", lambda cell: to_stars(cell, self._scale)),
            review_count=self._table.cell(row, "review_count", parse_count) or 0,
            price=self._table.cell(row, "price", self._prices.level) or place.price,
            features=in_order(features),
            lacks=in_order({*place.lacks, *read_lacks(columns), *denied} - features),
            hours=tuple(s for s in self._hours(row, cells) if s[0] // MINUTES_PER_DAY not in off),
            closed=any(closed),
            phone=self._table.cell(row, "phone", parse_phone) or "",
            website=self._table.cell(row, "website", parse_website) or "",
            other_names=other_names(place.name, self._list(row, "other_names")),
            related=self._list(row, "related"),
        )

    def _id(self, row: dict[str, str]) -> str:
        if row.get("business_id") == "#NAME?":  # What a spreadsheet makes of the id "-x1".
            raise ValueError("no business_id")
        if not is_missing(row.get("business_id", "")):
            return row["business_id"]
        where = [row.get(field, "") for field in ("name", "address", "full_address", "city")]
        if any(where[1:3]):
            return made_up_id(*where, *filter(None, [row.get("house_number")]))
        usual = made_up_id(*where, row.get("latitude", ""), row.get("longitude", ""))
        details = [row.get(field, "") for field in _TELL_BRANCHES_APART]
        if "review_count" in row:  # In a guide, unlike a diary, two scores are of two places.
            details.append(row.get("stars", ""))
        is_first = self._branches.setdefault(usual, details) == details
        return usual if is_first else made_up_id(usual, *details)

    def _list(self, row: Row, field: str) -> tuple[str, ...]:
        return self._table.cell(row, field, split_list) or ()

    def _split_address(self, business: Business) -> None:
        """Take the town, state and postal code out of an address or a "Town, ST" that has them."""
        city, state = split_town(business.city or "")
        address = business.address or business.full_address or ""
        if not business.address and "\n" in address:
            address = ""  # Yelp's own shape, which `to_place` knows.
        parts = split_address(address, city, guess="city" not in self._fields)
        business.address, business.city = parts.street, city or parts.city
        business.state = business.state or state or parts.state
        business.postal_code = business.postal_code or parts.postal_code

    def _categories(self, row: Row) -> tuple[list[str], set[str]]:
        """The categories, and the features that stand among them, such as "Vegan Options"."""
        cuisines = self._list(row, "cuisine")
        # A "cuisine" column says that the row is a restaurant, even where we do not know the word.
        words = [*self._list(row, "categories"), *(("Restaurants", *cuisines) if cuisines else ())]
        words += [word for field in MORE_CATEGORIES for word in self._list(row, field)]
        words = [w for word in words for w in (path_categories(word) if " > " in word else [word])]
        features = {word: feature_for(word) for word in words if _CATERS_FOR.fullmatch(word)}
        return [w for w in words if not features.get(w)], set(filter(None, features.values()))

    def _features(self, row: Row, cells: dict[str, str]) -> set[str]:
        features: set[str] = set()
        for field in cells:
            if field.startswith(_ATTRIBUTE):
                parse = partial(self._attribute, field.removeprefix(_ATTRIBUTE))
                features |= self._table.cell(row, field, parse) or set()
        return features

    def _attribute(self, name: str, cell: str) -> set[str]:
        features = read_attributes({name: cell})[1]
        is_plain = feature_for(name) and not self._is_release and "{" not in cell
        if is_plain and not features and parse_flag(cell.removeprefix("u'").strip("'")) is None:
            raise unreadable(cell, '"{cell}" is not yes or no')
        return features

    def _hours(self, row: Row, cells: dict[str, str]) -> Hours:
        """Unknown if any day cannot be read, as that day would otherwise pass for a closed one."""
        days = {}
        for day in DAYS:
            opens, closes = f"hours.{day}.open", f"hours.{day}.close"
            if day in cells:
                days[day] = day, cells[day]
            elif opens in cells:
                days[day] = opens, "-".join(filter(None, (cells[opens], cells.get(closes))))
        if not days:
            if "hours" not in cells and {"opens", "closes"} <= cells.keys():
                span = f"{cells['opens']}-{cells['closes']}"
                return self._table.cell((row[0], {"opens": span}), "opens", typed_hours) or ()
            return self._table.cell(row, "hours", self._week) or ()
        texts = {day: text for day, (_, text) in days.items()}
        if self._is_release or any(map(_YELP_TIME.search, texts.values())):
            return weekly_hours(texts)
        each = [self._table.cell((row[0], {f: text}), f, typed_hours) for f, text in days.values()]
        if None in each:
            return ()
        week = "; ".join(f"{day} {text}" for day, text in texts.items())
        first = next(iter(days.values()))[0]
        return self._table.cell((row[0], {first: week}), first, typed_hours) or ()

    def _week(self, cell: str) -> Hours:
        is_yelps = self._is_release or _YELP_TIME.search(cell)
        printed = parse_printed(cell) if is_yelps else None
        return parse_hours(cell) if printed is None else weekly_hours(printed)
