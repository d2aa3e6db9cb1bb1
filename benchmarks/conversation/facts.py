"""The true answers, read straight from a catalogue so that the bot does not mark its own work."""

import json
import math
import re
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

from anyascii import anyascii

from engine.store.catalogue import CatalogueReader

DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
DAY = 24 * 60
WEEK = 7 * DAY


def fold(text: str) -> str:
    """Lower-case ASCII words, without punctuation."""
    return " ".join(re.findall(r"[a-z0-9]+", anyascii(text).lower().replace("'", "")))


@dataclass(frozen=True)
class Place:
    """A row of the catalogue. `hours` are spans in minutes since Monday 00:00."""

    id: str
    name: str
    address: str
    town: str
    postcode: str
    point: tuple[float, float]
    categories: list[str]
    features: list[str]
    average: float | None
    reviews: int
    price: int | None
    hours: list[list[int]]
    timezone: str
    closed: bool
    chain: bool

    def km_from(self, point: tuple[float, float]) -> float:
        """The distance, on a flat map."""
        east = (self.point[1] - point[1]) * math.cos(math.radians(point[0]))
        return 111.2 * math.hypot(self.point[0] - point[0], east)

    def minute(self, when: str) -> int:
        """The minute of the week for `now`, or for `sun@21:30`, `today@23:00` or `tomorrow`."""
        now = datetime.now(ZoneInfo(self.timezone))
        if when == "now":
            return now.weekday() * DAY + now.hour * 60 + now.minute
        day, _, clock = when.partition("@")
        relative = {"today": now.weekday(), "tomorrow": (now.weekday() + 1) % 7}
        hour, minute = (clock or "0:00").split(":")
        weekday = relative[day] if day in relative else DAYS.index(day)
        return weekday * DAY + int(hour) * 60 + int(minute)

    def spans(self, day: str) -> list[list[int]]:
        """The opening spans that start on a day."""
        start = self.minute(day)
        return [span for span in self.hours if start <= span[0] < start + DAY]

    def is_open(self, when: str) -> bool:
        """Whether it is open at a moment, or at any time of a day."""
        if when != "now" and "@" not in when:
            return bool(self.spans(when))
        minute = self.minute(when)
        return any((minute - opens) % WEEK < closes - opens for opens, closes in self.hours)


class Facts:
    """The places of a data folder's newest catalogue."""

    def __init__(self, folder: Path) -> None:
        catalogues = folder.glob("generations/catalogue-*.db")
        self._path = max(catalogues, key=lambda path: int(path.stem.partition("-")[2]))
        rows = self._query("SELECT * FROM places ORDER BY row")
        self.places = {row["id"]: _place(row) for row in rows}
        self._mentions: dict[str, set[str]] = {}

    def mentioning(self, phrase: str) -> set[str]:
        """The ids of the places that have a phrase in their name, tips or reviews."""
        if phrase not in self._mentions:
            places = list(self.places.values())
            with closing(CatalogueReader(self._path)) as reader:
                rows = reader.mentions(phrase)[0]
            named = {place.id for place in places if phrase in place.name.lower()}
            self._mentions[phrase] = named | {places[row].id for row in rows}
        return self._mentions[phrase]

    def _query(self, sql: str, *values: str) -> list[sqlite3.Row]:
        with closing(sqlite3.connect(f"{self._path.as_uri()}?mode=ro", uri=True)) as database:
            database.row_factory = sqlite3.Row
            return database.execute(sql, values).fetchall()


def _place(row: sqlite3.Row) -> Place:
    return Place(
        id=row["id"],
        name=row["name"],
        address=row["address"],
        town=row["city"],
        postcode=row["postal_code"],
        point=(row["latitude"] or 0.0, row["longitude"] or 0.0),
        categories=json.loads(row["categories"]),
        features=json.loads(row["features"]),
        average=row["average"],
        reviews=row["review_count"],
        price=row["price"],
        hours=json.loads(row["hours"]),
        timezone=row["timezone"],
        closed=bool(row["closed"]),
        chain=bool(row["chain"]),
    )
