"""Neighbourhoods and landmarks, from an invented town's map to a search's heading."""

import json
import random
from contextlib import closing

import pytest

from engine.core.places import Place
from engine.importing.build import build_catalogue
from engine.reading.searches import area_names, locate
from engine.reviews.index import ReviewIndex
from engine.store.catalogue import CatalogueReader, read_catalogue
from tests.engine.conftest import NoText, searcher_of


def node(north_km, name, **tags):
    tags = {key.replace("__", ":"): tag for key, tag in tags.items()}
    return {"type": "node", "lat": 50 + north_km / 111.2, "lon": 8.0, "tags": {"name": name} | tags}


def eatery(north_km, name, cuisine, **tags):
    address = {"addr__city": "Ellbach", "addr__street": "Corn Street", "addr__housenumber": "1"}
    return node(north_km, name, amenity="restaurant", cuisine=cuisine, **address | tags)


ELEMENTS = [
    node(0, "Ellbach", place="town"),
    node(0, "Mühlviertel", place="suburb", alt_name="Millside"),
    node(3, "Sunset", place="suburb"),
    node(6, "Tarnwick-Overholt", place="neighbourhood"),
    node(1, "Ellbach Hauptbahnhof", railway="station"),
    node(4, "Quarrel Station", railway="station"),
    node(4.1, "Quarrel", railway="station"),
    node(5, "Corn", railway="halt"),
    node(5, "Brannock Field", leisure="stadium", old_name="Gasworks Ground"),
    node(2, "University of West Ellbach", amenity="university"),
    node(2, "St. Odile's Hospital", amenity="hospital"),
    node(3, "Pizza Park", leisure="park"),
    node(3, "Victoria Park", leisure="park"),
    node(3, "Sushi", tourism="attraction"),
    node(6, "Vesperine", tourism="hotel"),
    node(6, "Hotel Zorbina", tourism="hotel"),
    node(6, "Lorrimer Tower", tourism="attraction"),
    node(4, "Casa da Ponte Velha", tourism="museum"),
    node(2, "Orrin Quay Hotel", tourism="hotel"),
    node(2, "Orrin Quay Fish Market", amenity="marketplace"),
    *(node(5.9, f"{name} Downtown", tourism="hotel") for name in ("Ibex", "Lark", "Yew")),
    eatery(0, "Brannock Field Grill", "burger"),
    eatery(0, "Lorrimer Tower", "burger"),
    eatery(0.1, "Vesperine", "italian"),
    eatery(0.1, "Zorbina", "greek"),
    eatery(0.2, "Supper in the Park", "sushi"),
    eatery(0.3, "Dough One", "pizza", addr__suburb="Altkern"),
    eatery(3.1, "Dough Two", "pizza"),
    eatery(5.9, "Dough Three", "pizza"),
]


@pytest.fixture(scope="module")
def town(tmp_path_factory):
    folder = tmp_path_factory.mktemp("ellbach")
    elements = [element | {"id": number} for number, element in enumerate(ELEMENTS)]
    (folder / "map.json").write_text(json.dumps({"osm3s": {}, "elements": elements}))
    build_catalogue([folder / "map.json"], folder / "catalogue.db")
    catalogue = read_catalogue(folder / "catalogue.db")
    with closing(CatalogueReader(folder / "catalogue.db")) as reader:
        yield searcher_of(catalogue, ReviewIndex(reader, catalogue))


def test_every_place_gets_its_neighbourhood_after_any_that_it_had(town):
    places = {place.name: place.neighbourhoods for place in town.asker.view.catalogue.places}
    assert all(places.values())
    assert places["Dough One"] == ("Altkern", "Mühlviertel")
    assert places["Dough Three"] == ("Tarnwick-Overholt",)


def test_a_station_of_several_elements_is_one_spot(town):
    assert sum("Quarrel" in spot.name for spot in town.asker.view.catalogue.spots) == 1


@pytest.mark.parametrize(
    ("words", "where"),
    [
        ("in muehlviertel", "in Mühlviertel"),
        ("in millside", "in Mühlviertel"),
        ("muhlviertel", "in Mühlviertel"),
        ("in overholt", "in Tarnwick-Overholt"),
        ("in tarn", "in Tarnwick-Overholt"),
        ("in sunset", "in Sunset"),
        ("near the station", "near Ellbach Hauptbahnhof"),
        ("hbf", "near Ellbach Hauptbahnhof"),
        ("by quarrel stn", "near Quarrel"),
        ("near corn", "near Corn"),
        ("near corn street", "near Corn St"),
        ("on corn", "on Corn"),
        ("near the uni", "near University of West Ellbach"),
        ("near uwe", "near University of West Ellbach"),
        ("near saint odiles", "near St. Odile's Hospital"),
        ("near brannock", "near Brannock Field"),
        ("near branock field", "near Brannock Field"),
        ("gasworks ground", "near Brannock Field"),
        ("near brannock field grill", "near Brannock Field Grill"),
        ("near hotel vesperine", "near Vesperine"),
        ("closer to the uni", "near University of West Ellbach, closest first"),
        ("in the centre", "near downtown Ellbach"),
        ("near pizza park", "near Pizza Park"),
        ("within 2 km of the stadium", "within 2.0 km of Brannock Field"),
    ],
)
def test_ways_to_name_a_spot(town, words, where):
    assert town.find(f"pizza {words}").heading == f"Pizza {where}"


def test_a_restaurant_named_after_a_landmark_does_not_stand_in_for_it(town):
    found = town.find("pizza near lorrimer tower")
    assert town.called([found.rows[found.distance_km.argmin()]]) == ["Dough Three"]
    assert town.find("pizza near the park").heading == "Pizza"


@pytest.mark.parametrize(
    ("line", "heading"),
    [
        ("pizza", "Pizza"),
        ("sushi", "Sushi Bars"),
        ("nearby sushi", "Sushi Bars"),
        ("vesperine", "Vesperine"),
        ("zorbina", "Zorbina"),
        ("lorrimer tower", "Lorrimer Tower"),
        ("pizza in victoria", "Pizza"),
        ("pizza near victoria falls", "Pizza"),
    ],
)
def test_a_spot_takes_over_no_food_restaurant_or_other_town(town, line, heading):
    assert town.find(line).heading == heading


def test_a_neighbourhood_that_is_a_common_word_needs_a_preposition(town):
    assert town.names("pizza at sunset") == town.names("pizza")


def test_nearness_is_asked_for_by_a_spot_or_a_neighbourhood_but_not_by_a_long_way(town):
    assert town.find("pizza near corn").near and town.find("pizza in millside").near
    assert not town.find("pizza within 20 km of corn").near
    assert not town.at_home_in("the station").find("pizza").near


def test_each_completion_reads_back_as_its_own_spot(town):
    assert area_names(town.scope, "ove") == ["Tarnwick-Overholt"]
    assert area_names(town.scope, "gaswo") == ["Brannock Field (stadium)"]
    for spot in town.asker.view.catalogue.spots:
        (name, *_) = area_names(town.scope, spot.name)
        if name.startswith(spot.name):
            assert locate(town.scope, name).label == spot.name
            assert spot.name in town.find(where=name).heading


def test_any_words_are_read_and_a_full_name_after_near_is_always_its_spot(town):
    dice = random.Random(0)
    spots = [s for s in town.asker.view.catalogue.spots if " " in s.name]
    words = [word for element in ELEMENTS for word in element["tags"]["name"].split()]
    words += ["near", "in", "the", "by", "at", "of", "and", "station", "not", "/", "$$", "é"]
    for _ in range(150):
        town.find(" ".join(dice.choices(words, k=dice.randint(1, 6))))
        spot = dice.choice(spots)
        typed = "".join(dice.choice([letter.upper(), letter.lower()]) for letter in spot.name)
        assert spot.name in town.find(f"{dice.choice(['burger', ''])} near {typed}").heading


@pytest.mark.parametrize(
    ("words", "name"),
    [
        ("near casa da musica", "Casa Da Musica"),
        ("by tansley park", "Tansley Park"),
        ("in the greek district", "Greek District"),
    ],
)
def test_an_unknown_spot_is_said_and_not_replaced(town, words, name):
    found = town.find(f"pizza {words}")
    assert found.heading == "Pizza"
    assert name in found.notes[0]


def test_a_hotel_only_locates_the_area_that_it_is_named_after(town):
    assert town.find("pizza near orrin quay").heading == "Pizza near Orrin Quay"


def test_downtown_is_where_spots_are_named_after_it(town):
    assert town.names("pizza not downtown") == {"Dough One", "Dough Two"}


def test_a_thing_is_not_the_street_that_is_named_after_it(town):
    searcher = town.among(Place("a", "Luna", address="1 Beach Ave", latitude=50.0, longitude=8.0))
    assert searcher.find("near beach").heading == "Places near Beach"
    assert "Beach is not in" in searcher.find("near the beach").notes[0]


def test_a_name_with_no_letters_and_a_river_from_far_off(tmp_path):
    areas = [node(0, name, place="suburb") for name in ("???", "Tarnwick")]
    course = [{"lat": 50.5, "lon": 8.0}, {"lat": 50.0, "lon": 8.001}]
    river = {"type": "way", "geometry": course, "tags": {"waterway": "river"}}
    elements = [e | {"id": n} for n, e in enumerate([eatery(0, "Luna", "pizza"), *areas, river])]
    (tmp_path / "map.json").write_text(json.dumps({"osm3s": {}, "elements": elements}))
    assert build_catalogue([tmp_path / "map.json"], tmp_path / "catalogue.db").map_lines == 1
    town = searcher_of(read_catalogue(tmp_path / "catalogue.db"), NoText())
    assert "Tarnwick" in town.find("near tarn").heading
