import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.errors import ForkcastError
from engine.sources.files import Stream
from engine.sources.recognition import recognise
from engine.sources.records import ReadOptions
from tests.source_files import Imported, geojson, lines

ABOUT = {
    "name": "Luna",
    "category": "Thai",
    "address": "12 Elm St, Alder, ZZ 00311",
    "rating": 4.5,
    "price": "$$",
    "features": ["patio"],
    "chef": "Ann",
}
LUNA = ABOUT | {"location": {"lat": 40.1, "lng": -88.2}}
SOL = LUNA | {"name": "Sol"}
POINT = {"type": "Point", "coordinates": [-88.2, 40.1]}
OUTLINE = {"type": "Polygon", "coordinates": [[[-88.3, 40], [-88.1, 40], [-88.1, 40.2]]]}
NESTED = {
    "name": {"sv": "Luna"},
    "cuisines": ["Thai"],
    "address": {"street": "12 Elm St", "city": "Alder"},
    "details": {"rating": 4.5, "price": "$$", "features": ["patio", "wifi"]},
    "chef": "Ann",
}


def own(properties, geometry=POINT):
    return {"type": "Feature", "geometry": geometry, "properties": properties}


SHAPES = {
    "GeoJSON": geojson(own(ABOUT), name="Lunch"),
    "outline": geojson(own(ABOUT, OUTLINE)),
    "nested properties": geojson(own(NESTED)),
    "with an amenity": geojson(own(ABOUT | {"amenity": "restaurant"})),
    "with a link to Google": geojson(own(ABOUT | {"google_maps_url": "x"})),
    "one feature": json.dumps(own(ABOUT)),
    "a feature a line": lines(own(ABOUT), own(ABOUT | {"name": "Sol"})),
    "ArcGIS": json.dumps(
        {"features": [{"attributes": ABOUT, "geometry": {"x": -88.2, "y": 40.1}}]}
    ),
    "list": json.dumps([LUNA, SOL], indent=1),
    "lines": lines(LUNA, SOL),
    "with a business_id": lines(LUNA | {"business_id": "a"}),
    "with reviews": lines(LUNA | {"reviews": [{"name": "Bo", "stars": 1}]}),
    "wrapped": json.dumps({"title": "Lunch", "city": "Alder", "data": {"places": [LUNA]}}),
    "wrapped as businesses": json.dumps({"businesses": [LUNA | {"id": "a"}]}),
    "pages": lines({"page": 1, "results": [SOL]}, {"page": 2, "results": [LUNA]}),
    "by id": json.dumps({"a": LUNA, "b": SOL}),
    "a point inside": json.dumps([ABOUT | {"location": POINT}]),
    "address lines": json.dumps([LUNA | {"address": ["12 Elm St", "Alder, ZZ 00311"]}]),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_someones_own_json_is_a_table_whatever_its_shape(tmp_path, shape):
    imported = Imported(tmp_path, {"ours.json": SHAPES[shape]})
    place = imported.named["Luna"]
    assert (place.cuisines, place.address, place.city) == (("Thai",), "12 Elm St", "Alder")
    assert (place.latitude, place.longitude, place.average, place.price) == (40.1, -88.2, 4.5, 2)
    assert (place.source, imported.info.attribution) == ("table", "")
    assert "outdoor seating" in place.features
    assert "chef" in imported.report.partition("Not used:")[2]


def test_every_list_of_places_is_read_and_other_lists_are_named(tmp_path):
    content = {
        "cafes": [LUNA],
        "bars": [{"name": "Sol", "city": "Alder"}],
        "cooks": [{"name": "Bo"}],
    }
    imported = Imported(tmp_path, {"ours.json": json.dumps(content)})
    assert set(imported.named) == {"Luna", "Sol"}
    assert "Not used: chef, cooks." in imported.report


def test_a_field_that_only_a_late_record_has_is_read(tmp_path):
    records = [{"name": f"Place {n}", "city": "Alder"} for n in range(150)]
    content = json.dumps([*records, {"name": "Luna", "totalScore": 4.5}])
    assert Imported(tmp_path, {"ours.json": content}).named["Luna"].average == 4.5


def test_what_cannot_be_read_is_counted(tmp_path):
    content = json.dumps([LUNA, SOL | {"price": "ask"}, {"city": "Alder"}, 7, SOL | {"name": "V"}])
    report = Imported(tmp_path, {"ours.json": content}).report
    assert "Skipped 2 bad rows" in report and "record 3: no name" in report
    assert 'Could not read 1 under "price" (record 2' in report


def test_a_key_can_be_named_outright(tmp_path):
    content = geojson(own({"joint": "Luna", "ours": {"mark": 4}}))
    imported = Imported(tmp_path, {"ours.json": content}, columns=["name=joint", "stars=ours.mark"])
    assert imported.named["Luna"].average == 4


def test_ratings_may_be_json_too(tmp_path):
    files = {"a.json": lines(LUNA), "b.json": lines({"user": "ann", "place": "Luna", "rating": 4})}
    assert [(user, stars) for user, _, stars in Imported(tmp_path, files).ratings] == [("ann", 4)]


def test_the_json_that_describes_a_download_is_not_taken_for_places(tmp_path):
    about = {"title": "Lunches", "licenses": [{"name": "CC0", "type": "open"}]}
    imported = Imported(tmp_path, {"ours.json": lines(LUNA), "about.json": json.dumps(about)})
    assert set(imported.named) == {"Luna"}
    assert "nothing to import: about.json" in imported.report


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (geojson(own(ABOUT))[:-9], "cut short"),
        (geojson(own(ABOUT, {"type": "Point", "coordinates": [250_000, 6_100_000]})), "WGS 84"),
    ],
    ids=["truncated", "projected"],
)
def test_a_spoilt_file_is_refused(tmp_path, content, cause):
    with pytest.raises(ForkcastError, match=f"ours.json.*{cause}"):
        Imported(tmp_path, {"ours.json": content})


KEYS = st.sampled_from([*LUNA, "geometry", "properties", "type", "coordinates", "hours", "x", ""])
VALUES = st.recursive(
    st.none() | st.booleans() | st.floats() | st.integers() | st.sampled_from(["", "A", "\ud83d"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
)


@given(st.lists(st.dictionaries(KEYS, VALUES, max_size=5), max_size=3))
def test_any_json_gives_named_places_or_a_message(records):
    stream = Stream.of("ours.json", json.dumps([{"name": "Luna"} | r for r in records]).encode())
    with suppress(ForkcastError):
        places = recognise(stream, ReadOptions(named=True)).places().places
        assert all(place.name.encode() for place in places)
