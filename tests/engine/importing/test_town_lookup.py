import re

import pytest

from engine.core.errors import ForkcastError
from engine.importing.town_lookup import find_town
from tests.source_files import Imported, feature, geojson


@pytest.mark.parametrize(
    ("typed", "label", "state"),
    [
        ("ghent", "Ghent, Belgium", ""),
        ("Burlington VT", "Burlington, VT", "Vermont"),
        ("burlington, Vermont 05401, USA", "Burlington, VT", "Vermont"),
        ("Burlington VT 05401", "Burlington, VT", "Vermont"),
        ("Monaco", "Monaco, Monaco", ""),
        ("saint louis, mo", "St. Louis, MO", "Missouri"),
        ("Richmond, CA", "Richmond, CA", "California"),
        ("London, ON", "London, Ontario", ""),
        ("Скопје", "Skopje, North Macedonia", ""),
        ("44.48, -73.21", "44.48, -73.21", "Vermont"),
    ],
)
def test_a_town_is_found_as_people_write_it(typed, label, state):
    town, _ = find_town(typed)
    assert (town.label, town.us_state) == (label, state)


def test_a_much_larger_town_is_taken_and_its_namesakes_are_named():
    town, others = find_town("Philadelphia")
    assert (town.label, others[0]) == ("Philadelphia, PA", "Philadelphia, MS")


def test_namesakes_of_like_size_are_listed_as_options_that_work():
    with pytest.raises(ForkcastError, match="More than one town") as refusal:
        find_town("Halle")
    options = re.findall(r'--town "(.*?)"', str(refusal.value))[:4]
    assert len({find_town(option)[0].latitude for option in options}) == 4


@pytest.mark.parametrize(
    ("typed", "hint"),
    [
        ("Philadelphea", "Philadelphia, PA"),
        ("Burlington, TX", "Burlington, VT"),
        ("Belgium", "a state or a country"),
        ("", "needs a name"),
        ("95, 10", "needs a name"),
    ],
)
def test_an_unknown_town_gets_a_way_on(typed, hint):
    with pytest.raises(ForkcastError, match=hint):
        find_town(typed)


def test_blank_towns_and_metro_areas_are_named_from_the_table(tmp_path):
    spots = [(48.86, 2.35), (48.87, 2.33), (30, -40)]
    files = {
        "m.geojson": geojson(*(feature(n, *spot, name=f"P{n}") for n, spot in enumerate(spots)))
    }
    places = Imported(tmp_path, files).places.values()
    assert [(p.city, p.metro) for p in places] == [("Paris", "Paris")] * 2 + [
        ("", "Around 30.0, -40.0")
    ]


def test_a_blank_town_is_spelt_as_the_map_spells_it(tmp_path):
    named = feature(1, 48.21, 16.37, name="A", **{"addr:city": "Wien"})
    files = {"m.geojson": geojson(named, feature(2, 48.19, 16.30, name="B"))}
    assert {place.city for place in Imported(tmp_path, files).places.values()} == {"Wien"}


def test_a_town_typed_in_two_scripts_is_one(tmp_path):
    cities = ["Cкoпje", "Скопје", "Скопје", "Skopje"]
    found = (feature(n, 42, 21.43, name=f"P{n}", **{"addr:city": c}) for n, c in enumerate(cities))
    places = Imported(tmp_path, {"m.geojson": geojson(*found)}).places.values()
    assert {place.city for place in places} == {"Скопје"}
