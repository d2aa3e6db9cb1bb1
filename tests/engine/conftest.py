"""Two invented metro areas, small enough that every expected answer can be read off the table."""

import json
from contextlib import closing
from dataclasses import dataclass, replace
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import numpy as np
import pytest
from msgspec import structs

from engine.core.catalogue import Catalogue, View
from engine.importing.build import build_catalogue
from engine.reading.names.in_argument import read_name
from engine.reading.searches import Search, locate, read_search
from engine.reviews.index import ReviewIndex
from engine.search.finder import Finder
from engine.search.query import Query
from engine.search.results import Asker
from engine.store.catalogue import CatalogueReader, read_catalogue

DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
FRIDAY_EVENING = datetime(2027, 1, 9, 0, 30, tzinfo=UTC)  # 19:30 in Ashford, 16:30 in Port Selby
TOWNS = {
    "Ashford": ("OH", "44001", 41.50, -81.70),
    "Brookvale": ("OH", "44002", 41.60, -81.70),
    "Port Selby": ("CA", "93001", 34.40, -119.70),
}
EVENINGS, LATE, MORNINGS = "17:0-22:0", "18:0-2:0", "7:0-14:0"
PLACES = [
    # name, categories, town, address, price, hours, the rest
    ("Casa Brava", "Mexican", "Ashford", "1 Mill Ave", 2, EVENINGS, {"patio": True}),
    ("Taquería Sol", "Mexican, Tacos", "Ashford", "9 Oak St", 1, LATE, {}),
    ("Zorro Mexican Grill", "Mexican", "Ashford", "20 S Mill Avenue", 1, EVENINGS, {}),
    ("Zorro Mexican Grill", "Mexican", "Ashford", "31 Oak St", 1, None, {}),
    ("Zorro Mexican Grill", "Mexican", "Brookvale", "5 Elm Rd", 1, EVENINGS, {}),
    ("Thai Sorrel", "Thai", "Ashford", "3 Mill Ave", 2, EVENINGS, {}),
    ("Thai Gardens Cafe", "Thai, Vegan", "Brookvale", "7 Elm Rd", 3, EVENINGS, {}),
    ("Saffron Gate", "Indian, Halal", "Ashford", "4 Oak St", 2, EVENINGS, {}),
    ("Pizzeria Belmonte", "Pizza", "Ashford", "6 Mill Ave", 3, LATE, {"romantic": True}),
    ("Pizza Shack", "Pizza", "Ashford", "8 Oak St", 1, LATE, {}),
    ("Pizza", "Pizza", "Brookvale", "2 Elm Rd", None, None, {}),
    ("Marco's Pizza", "Pizza", "Brookvale", "12 Elm Rd", 2, EVENINGS, {}),
    ("Cheap Eats Cafe", "Diners", "Ashford", "10 Oak St", 2, MORNINGS, {}),
    ("Open Larder", "Breakfast & Brunch, Vegan", "Ashford", "11 Oak St", 2, MORNINGS, {}),
    ("Inkwell Café", "Coffee & Tea, Cafes", "Ashford", "13 Mill Ave", 1, MORNINGS, {}),
    ("In-N-Over Burger", "Burgers", "Ashford", "15 Mill Ave", 1, "0:0-0:0", {}),
    ("Dara O'Shea's Oyster House", "Seafood", "Ashford", "17 Mill Ave", 4, EVENINGS, {}),
    ("Pho 77", "Vietnamese", "Ashford", "19 Oak St", 1, EVENINGS, {}),
    ("Lantern Wok", "Chinese", "Ashford", "21 Oak St", 2, EVENINGS, {}),
    ("Lantern Wok 2", "Chinese", "Brookvale", "23 Elm Rd", 2, EVENINGS, {}),
    ("金龙饺子馆", "Chinese", "Ashford", "25 Oak St", 1, EVENINGS, {}),
    ("The Copper Kettle", "Diners", "Ashford", "27 Oak St", 2, MORNINGS, {"closed": True}),
    ("Smoke Ring", "Barbeque", "Ashford", "29 Mill Ave", 2, EVENINGS, {}),
    ("Gull & Anchor", "Seafood", "Port Selby", "1 Quay St", 3, EVENINGS, {}),
    ("Harbour Slice", "Pizza", "Port Selby", "3 Quay St", 1, EVENINGS, {}),
]
TIPS = {
    "金龙饺子馆": ["The soup dumplings!", "Order soup dumplings", "soup dumpling heaven"],
    "Lantern Wok": ["Decent soup dumplings", "The soup is thin, the dumplings thick"],
    "Cheap Eats Cafe": ["Paczki on Tuesdays"],
    "Casa Brava": ["Try the fish tacos", "I cant wait to come again, table 12"],
    "Gull & Anchor": ["A halal friend came along", *(f"Visit {n} went well" for n in range(60))],
    "Smoke Ring": ["They do a vegan jackfruit plate", "Rubbed with kosher salt"],
    "Pho 77": ["Plenty of gluten free choices", "Cured my hangover"],
    "Inkwell Café": ["A fireplace and armchairs", "Grab the armchairs by the window"],
}


def business(number, name, categories, town, address, price, hours, rest):
    state, postal_code, latitude, longitude = TOWNS[town]
    return {
        "business_id": f"Id{number}",
        "name": name,
        "address": address,
        "city": town,
        "state": state,
        "postal_code": postal_code,
        "latitude": latitude + number / 5000,
        "longitude": longitude,
        "stars": 3 + number % 4 / 2,
        "review_count": 100 - number,
        "is_open": int(not rest.get("closed")),
        "categories": f"Restaurants, {categories}",
        "hours": hours and dict.fromkeys(DAYS, hours),
        "attributes": {
            "RestaurantsPriceRange2": str(price),
            "OutdoorSeating": str(rest.get("patio", False)),
            "Ambience": str({"romantic": rest.get("romantic", False)}),
        },
    }


class NoText:
    has_text = False
    texts = np.empty(0, dtype=np.int32)

    def fit(self, wish):
        return None

    def mentions(self, phrase):
        return np.empty(0, dtype=np.int32), np.empty(0, dtype=np.int32)


@dataclass(frozen=True)
class Searcher:
    finder: Finder
    asker: Asker
    loosen: bool = True

    @property
    def strict(self):
        return replace(self, loosen=False)

    @property
    def scope(self):
        return self.finder.scope(self.asker)

    def but(self, **changes):
        return replace(self, asker=replace(self.asker, **changes))

    def among(self, *places):
        """A searcher of just these places, which have no tips."""
        return searcher_of(Catalogue(places), NoText())

    def at_home_in(self, where, **changes):
        return self.but(home=locate(self.scope, where), **changes)

    def find(self, line="", **fields):
        search = Search(line, **fields) if isinstance(line, str) else line
        query = search if isinstance(search, Query) else read_search(self.scope, search)
        return self.finder.find(query, self.asker, self.loosen)

    def rate(self, line):
        return read_name(self.scope, line, scored=True)

    def called(self, rows):
        return [self.asker.view.place(row).name for row in rows]

    def names(self, line="", **fields):
        return set(self.called(self.find(line, **fields).rows))

    def evidence(self, line):
        """For each place found, by name, what its row says."""
        found = self.find(line)
        return dict(zip(self.called(found.rows), map(found.evidence, found.rows), strict=True))

    def first(self, line):
        """The names in the best tier."""
        found = self.find(line)
        return set(self.called(found.rows[found.tier == np.min(found.tier, initial=1000)]))


def searcher_of(catalogue, reader):
    return Searcher(
        Finder(catalogue, reader),
        Asker(View(catalogue), FRIDAY_EVENING.astimezone(ZoneInfo("America/New_York"))),
    )


def open_catalogue(folder, tips):
    businesses = [business(number, *place) for number, place in enumerate(PLACES)]
    ids = {record["name"]: record["business_id"] for record in businesses}
    texts = [
        {"business_id": ids[name], "user_id": "u", "text": text, "date": "2020-01-01"}
        for name, texts in tips.items()
        for text in texts
    ]
    for name, rows in (("business.json", businesses), ("tip.json", texts)):
        if rows:
            (folder / name).write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    build_catalogue(sorted(folder.glob("*.json")), folder / "catalogue.db")
    return read_catalogue(folder / "catalogue.db"), closing(
        CatalogueReader(folder / "catalogue.db")
    )


@pytest.fixture(scope="session")
def town(tmp_path_factory):
    catalogue, opened = open_catalogue(tmp_path_factory.mktemp("town"), TIPS)
    with opened as reader:
        yield searcher_of(catalogue, ReviewIndex(reader, catalogue))


@pytest.fixture(scope="session")
def reviewed_town(tmp_path_factory):
    """The same places with no hours, and tips that speak of other things."""
    tips = {
        "Smoke Ring": ["Our late night stop", "Best late night ribs", "Open late, too"],
        "Saffron Gate": ["Careful with my allergy", "They ask about any allergy"],
        "Pizza Shack": ["Good food", "The food is crowded out by the bar", "So crowded"],
        "Pho 77": ["Fine food", "The best food"],
    }
    catalogue, opened = open_catalogue(tmp_path_factory.mktemp("reviewed"), tips)
    places = [structs.replace(place, hours=()) for place in catalogue.places]
    with opened as reader:
        yield searcher_of(Catalogue(places), ReviewIndex(reader, catalogue))


@pytest.fixture(scope="session")
def bare_town(tmp_path_factory):
    """The same places from a source with no prices, hours, features or text."""
    catalogue, opened = open_catalogue(tmp_path_factory.mktemp("bare"), {})
    places = [
        structs.replace(place, price=None, hours=(), features=()) for place in catalogue.places
    ]
    with opened as reader:
        yield searcher_of(Catalogue(places), ReviewIndex(reader, catalogue))
