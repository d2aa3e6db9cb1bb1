import gzip
from datetime import date

import pytest

from engine.sources.trades import eating_categories
from tests.source_files import (
    Imported,
    business,
    feature,
    geojson,
    google_business,
    google_review,
    lines,
    review,
)

USER = "100000000000000000001"


def imported_one(tmp_path, **fields):
    files = {"meta.json.gz": gzip.compress(lines(google_business("g", "Luna, Inc.", **fields)))}
    return Imported(tmp_path, files, categories=("all",)).places["g"]


def test_a_business_becomes_a_place(tmp_path):
    luna = imported_one(
        tmp_path,
        address="Luna, Inc., Big Mall, 12 Elm St, Suite 4, Alder Falls, ZZ 00311, United States",
        category=["Pizza delivery", "ATM", "Honduran restaurant", "Takeout Restaurant"],
        price="₩₩",
        MISC={"Offerings": ["Vegetarian options", "Beer"], "Crowd": ["Groups", "Tourists"]},
        state="Closed ⋅ Opens 11AM",
    )
    assert (luna.address, luna.city, luna.state) == ("12 Elm St, Suite 4", "Alder Falls", "ZZ")
    assert (luna.source, luna.average, luna.review_count, luna.price) == ("google", 4.3, 58, 2)
    assert luna.categories == ("Pizza", "Honduran", "Restaurants")
    assert set(luna.features) == {"vegetarian", "alcohol", "good for groups", "delivery", "takeout"}
    assert not luna.closed


@pytest.mark.parametrize(
    ("times", "span"),
    [
        ("11AM–8PM", (11, 20)),
        ("5–9:30PM", (17, 21.5)),
        ("12–9PM", (12, 21)),
        ("6–11AM", (6, 11)),
        ("4PM–2AM", (16, 26)),
        ("11AM–12AM", (11, 24)),
        ("Open 24 hours", (0, 24)),
    ],
)
def test_hours_start_from_any_day(tmp_path, times, span):
    luna = imported_one(tmp_path, hours=[[" Tuesday (Labor Day)", times], ["Monday", "Closed"]])
    assert luna.hours == (tuple(1440 + 60 * hour for hour in span),)


def test_a_thai_place_is_not_also_fusion(tmp_path):
    luna = imported_one(tmp_path, category=["Thai restaurant", "Asian restaurant"])
    assert luna.cuisines == ("Thai",)


def test_one_unreadable_day_makes_the_hours_unknown(tmp_path):
    assert imported_one(tmp_path, hours=[["Monday", "9AM–5PM"], ["Friday", "ask"]]).hours == ()


@pytest.mark.parametrize(
    ("trade", "categories"),
    [
        ("Bagel shop", ("Bagels",)),
        ("Modern Indian restaurant", ("Indian", "Restaurants")),
        ("Southern restaurant (US)", ("Southern", "Restaurants")),
        ("Family restaurant", ("Restaurants",)),
        ("Bar & grill", ("Bars", "Restaurants")),
        ("Restaurant supply store", ()),
        ("Coffee store", ()),
        ("Barber shop", ()),
    ],
)
def test_trades(trade, categories):
    assert eating_categories(trade) == categories


def test_a_states_file_keeps_its_places_to_eat_once_each(tmp_path):
    rows = [
        google_business(
            "a", "Luna", relative_results=["fuel", "b", "nowhere"], description="Laksa."
        ),
        google_business("a", "Luna"),
        google_business("b", "Sol", 44.5, state="Permanently closed"),
        google_business("c", "Vega", 44.6, state="Temporarily closed", address=None),
        google_business("fuel", "Gas Up", category=["Gas station", "Pizza", "Sandwich shop"]),
        google_business("blank", None),
    ]
    imported = Imported(tmp_path, {"meta.json": lines(*rows)})
    assert {p.id: p.closed for p in imported.places.values()} == {"a": False, "b": True, "c": False}
    assert imported.places["a"].related == ("b",)
    assert imported.summary.texts == 1
    assert "Left out 1 place with no name" in imported.report
    assert imported.info.data_date == date(2021, 9, 1)
    assert "Google's averages are from Sep 2021" in imported.info.attribution


def test_reviews_become_dated_ratings_and_no_reviewers_name_is_stored(tmp_path):
    rows = [
        google_review(USER, "a", 5, text="Fine laksa", time=1_600_000_000.0),
        google_review(USER, "a", 5, text="Fine laksa"),
        google_review(None, "a", None),
        google_review(USER, "a-garage", 1),
    ]
    files = {"meta.json": lines(google_business("a", "Luna")), "review.json": lines(*rows)}
    imported = Imported(tmp_path, files)
    assert imported.ratings == [(USER, "a", 5)]
    assert imported.data.ratings.day.tolist() == [(date(2020, 9, 13) - date(1970, 1, 1)).days]
    assert "bad row" not in imported.report
    assert b"vandersnoot" not in imported.path.read_bytes().lower()


def test_a_place_has_one_sources_average_count_and_ratings(tmp_path):
    where = {"latitude": 44.48, "longitude": -73.21}
    imported = Imported(
        tmp_path,
        {
            "yelp/business.json": lines(business("y", "Luna", stars=3.5, review_count=9, **where)),
            "yelp/review.json": lines(review("ann", "y", 3)),
            "google/meta.json": lines(
                google_business("g", "Luna", price="$$"),
                google_business("h", "Sol", 44.5, address=None, relative_results=["g"]),
            ),
            "google/review.json": lines(google_review(USER, "g", 5), google_review(USER, "h", 4)),
            "club.csv": "user,place,stars\nbob,Luna,2\nbob,Sol,3\n",
        },
    )
    luna, sol = imported.places["y"], imported.places["h"]
    assert (luna.source, luna.average, luna.review_count, luna.price) == ("yelp", 3.5, 9, 2)
    assert (sol.source, sol.average, sol.related) == ("google", 4.3, ("y",))
    assert set(imported.ratings) == {
        ("ann", "y", 3),
        ("bob", "y", 2),
        ("bob", "h", 3),
        (USER, "h", 4),
    }
    assert "Left out 1 rating of places that show another source's average" in imported.report


def test_a_list_without_scores_shows_googles_average_as_googles(tmp_path):
    files = {
        "ours.csv": "name,address,city\nLuna,12 Elm St,Alder Falls\n",
        "meta.json": lines(google_business("g", "Luna")),
    }
    (luna,) = Imported(tmp_path, files).places.values()
    assert (luna.source, luna.average, luna.review_count) == ("google", 4.3, 58)


def test_googles_closure_outlasts_a_map_that_still_shows_the_place(tmp_path):
    files = {
        "map.geojson": geojson(feature(1, 44.48, -73.21, name="Luna")),
        "meta.json": lines(google_business("g", "Luna", state="Permanently closed")),
    }
    assert [place.closed for place in Imported(tmp_path, files).places.values()] == [True]


def test_vermonts_real_file(tmp_path, real_data):
    content = (real_data / "google-local/meta-Vermont.json.gz").read_bytes()
    imported = Imported(tmp_path, {"meta.json.gz": content})
    places = list(imported.places.values())
    assert len(places) > 2000 and "bad row" not in imported.report
    assert sum(bool(place.hours) for place in places) > 0.8 * len(places)
    assert not any(place.address.startswith(f"{place.name},") for place in places)
