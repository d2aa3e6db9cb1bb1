"""An invented two-city catalogue, imported and trained, and members to ask it about."""

import json
from contextlib import closing

import numpy as np
import pytest

from engine.core.members import Holdings, Preferences, Rating, Snapshot
from engine.recommender import Recommender
from engine.search.results import Found
from engine.training.rebuild import import_data
from tests.towns import town

PLACES = 400
CHAIN = "Slices"


@pytest.fixture(scope="module")
def recommender(tmp_path_factory):
    """Eastville has 200 places, Westville 196 with few reviews, and Strayville 4."""
    folder, data = tmp_path_factory.mktemp("cities"), town(PLACES, 900)
    cities = [("Eastville", -80)] * 200 + [("Westville", -100)] * 196 + [("Strayville", -120)] * 4
    places = [
        {
            "business_id": place.id,
            "name": CHAIN if place.chain else place.name,
            "city": city,
            "state": "PA",
            "latitude": place.latitude,
            "longitude": longitude + row % 7 / 100,
            "categories": ", ".join(place.categories),
            "stars": 2.5 + row % 6 / 2,
            "review_count": 3000 + row if row < 200 else 0,
            "attributes": {"RestaurantsPriceRange2": str(row % 4)} if row % 4 else None,
        }
        for row, (place, (city, longitude)) in enumerate(
            zip(data.catalogue.places, cities, strict=True)
        )
    ]
    given = zip(data.ratings.reviewer, data.ratings.place, data.ratings.stars, strict=True)
    reviews = [
        {"user_id": f"user-{who}", "business_id": f"place-{row}", "stars": stars}
        for who, row, stars in given
    ]
    paths = folder / "business.json", folder / "review.json"
    for path, records in zip(paths, (places, reviews), strict=True):
        path.write_text("\n".join(map(json.dumps, records)))
    with closing(Recommender(import_data(folder / "data", paths).generation)) as opened:
        yield opened


def member(recommender, stars=(), predicted=None, **preferences):
    """The profile of someone who gave {row: stars}, having been `predicted` that many each time."""
    places = recommender.catalogue.places
    ratings = tuple(
        Rating(Snapshot.of(places[row]), given, "button", 0, predicted, places[row].average)
        for row, given in dict(stars).items()
    )
    return recommender.profile(Preferences(**preferences), Holdings(ratings))


def found(rows, **fields):
    rows = np.array(rows, dtype=np.intp)
    return Found("Found", rows, **{"tier": np.zeros_like(rows), **fields})


def rows_where(recommender, test):
    return [row for row, place in enumerate(recommender.catalogue.places) if test(place)]


def serving(recommender, cuisine, city="Eastville"):
    """Its places that are of no chain."""
    return rows_where(
        recommender, lambda p: cuisine in p.cuisines and p.city == city and not p.chain
    )
