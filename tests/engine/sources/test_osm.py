import json
import sqlite3
from contextlib import closing

import pytest

from engine.core.errors import ForkcastError
from engine.core.town_map import Box, TownMap
from engine.importing.build import build_catalogue
from engine.recommender.loaded import LoadedCatalogue
from tests.download_server import element, map_answer, way
from tests.source_files import Imported, feature, geojson

TAGS = {
    "amenity": "fast_food",
    "name": "Burrito Barn",
    "brand": "Burrito Barn",
    "cuisine": "tex-mex;steak_house",
    "diet:vegan": "yes",
    "diet:halal": "no",
    "addr:housenumber": "9",
    "addr:street": "Main Street",
    "opening_hours": "Mo 11:00-14:00",
}
RING = [[2.0, 48.0], [2.002, 48.0], [2.002, 48.002], [2.0, 48.0]]
GIS_TAGS = {key.replace(":", "_"): tag for key, tag in TAGS.items()} | {"wheelchair": None}
WAY = {"type": "way", "id": 5, "tags": TAGS}


def shape(properties, kind, coordinates):
    return geojson(
        {"properties": properties, "geometry": {"type": kind, "coordinates": coordinates}}
    )


@pytest.mark.parametrize(
    "content",
    [
        shape(TAGS | {"@id": "way/5"}, "Polygon", [RING]),
        shape(GIS_TAGS | {"full_id": "w5", "takeaway": ""}, "MultiPoint", [[2.001, 48.001]]),
        json.dumps({"elements": [WAY | {"center": {"lat": 48.001, "lon": 2.001}}]}),
        json.dumps(
            {
                "elements": [
                    WAY | {"nodes": [0, 1, 2]},
                    *(
                        {"type": "node", "id": n, "lon": x, "lat": y}
                        for n, (x, y) in enumerate(RING)
                    ),
                ]
            }
        ),
        json.dumps([WAY | {"center": {"lat": 48.001, "lon": 2.001}}]),
        json.dumps(feature(1, 48.001, 2.001, **TAGS) | {"id": "way/5"}) + "\n",
    ],
    ids=["overpass turbo", "GIS", "out center", "out body", "bare list", "one a line"],
)
def test_every_tools_export_gives_the_same_place(tmp_path, content):
    (place,) = Imported(tmp_path, {"export.json": content}).places.values()
    assert (place.id, place.address, place.chain) == ("way/5", "9 Main Street", "burrito barn")
    assert (place.latitude, place.longitude, place.timezone) == (48.001, 2.001, "Europe/Paris")
    assert place.categories == ("Tex-Mex", "Steakhouses", "Fast Food", "Restaurants")
    assert (place.features, place.hours) == (("vegetarian", "vegan"), ((660, 840),))
    assert (place.source, place.average) == ("osm", None)


def test_a_map_brings_its_date_and_credit_and_leaves_out_what_is_no_use(tmp_path):
    content = geojson(
        feature(1, 48, 2, name="Luna", **{"addr:city": "Portbleu"}),
        feature(2, 48.01, 2, name="The Anchor", amenity="pub"),
        feature(3, 48, 2),
        feature(4, 48, 2, name="First Bank", amenity="bank"),
        timestamp="2025-03-24T19:09:02Z",
    )
    imported = Imported(tmp_path, {"town.geojson": content})
    assert {p.name: p.city for p in imported.places.values()} == {
        "Luna": "Portbleu",
        "The Anchor": "Portbleu",
    }
    assert str(imported.info.data_date) == "2025-03-24"
    assert "OpenStreetMap contributors" in imported.info.attribution
    assert "1 map feature with no name" in imported.report


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (geojson(feature(1, 48, 2, name="Luna"))[:-9], "cut short"),
        (geojson(feature(1, 6_100_000, 250_000, name="Luna")), "WGS 84"),
        (json.dumps({"elements": [WAY], "remark": "runtime error: timed out"}), "timed out"),
    ],
    ids=["truncated", "projected", "partial answer"],
)
def test_a_spoilt_export_is_refused(tmp_path, content, cause):
    with pytest.raises(ForkcastError, match=f"town.geojson.*{cause}"):
        Imported(tmp_path, {"town.geojson": content})


@pytest.mark.parametrize(
    ("tags", "closed"),
    [
        ({"amenity": None, "disused:amenity": "restaurant"}, True),
        ({"amenity": None, "was:shop": "bakery"}, True),
        ({"amenity": None, "demolished:amenity": "cafe"}, True),
        ({"amenity": None, "shop": "vacant", "closed:amenity": "pub"}, True),
        ({"amenity": "bank", "old_amenity": "restaurant"}, True),
        ({"shop": "vacant"}, True),
        ({"abandoned": "yes"}, True),
        ({"opening_hours": "closed"}, True),
        ({"end_date": "2019-05"}, True),
        ({"name": "Luna (closed)"}, True),
        ({"disused:amenity": "pub"}, False),
        ({"disused:shop": "yes"}, False),
        ({"disused": "no", "historic": "yes", "old_name": "Sol", "end_date": "2999"}, False),
        ({"opening_hours": 'off "closed for renovation"'}, False),
    ],
)
def test_the_ways_of_marking_a_place_as_gone(tmp_path, tags, closed):
    content = geojson(feature(1, 48, 2, **{"name": "Luna", "cuisine": "pizza"} | tags))
    assert Imported(tmp_path, {"town.geojson": content}).places["node/1"].closed is closed


@pytest.mark.parametrize(
    ("tags", "features"),
    [
        ({"outdoor_seating": "unknown", "delivery": "Non renseigné"}, ()),
        ({"outdoor_seating": "ei tiedossa", "takeaway": "no", "delivery": "off"}, ()),
        ({"outdoor_seating": "sidewalk"}, ("outdoor seating",)),
        ({"delivery": "Mo-Fr 18:00-22:00"}, ("delivery",)),
        ({"amenity": None, "cuisine": "Non renseigné"}, ()),
    ],
)
def test_a_placeholder_is_not_a_yes_but_hours_are(tmp_path, tags, features):
    content = geojson(feature(1, 48, 2, name="Luna", **tags))
    place = Imported(tmp_path, {"town.geojson": content}).places["node/1"]
    assert (place.features, place.categories) == (features, ("Restaurants",))


def test_hours_that_cannot_be_read_are_counted(tmp_path):
    content = geojson(feature(1, 48, 2, name="Luna", opening_hours="ring the bell"))
    assert (
        '1 under "opening_hours" (feature 1: "ring'
        in Imported(tmp_path, {"t.json": content}).report
    )


def test_an_export_of_tags_alone_is_still_the_maps(tmp_path):
    content = shape({"name": "Luna", "amenity": "cafe"}, "Point", [2, 48])
    assert "OpenStreetMap" in Imported(tmp_path, {"t.json": content}).info.attribution


def test_fields_that_were_added_to_an_export_are_listed_as_not_used(tmp_path):
    content = geojson(feature(1, 48, 2, name="Luna", rating=4))
    assert "Not used: rating." in Imported(tmp_path, {"t.json": content}).report


SHOP = json.dumps({"business_id": "b", "name": "Luna", "latitude": 48.0, "longitude": 2.0})
ROADS = map_answer(
    way(1, (48.0, 2.0), (48.01, 2.0), highway="primary", name="Long Road"),
    way(2, (48.1, 2.1), (48.11, 2.1), waterway="river", name="Far River"),
    way(3, (48.0, 2.0), (48.0, 2.01), waterway="river", tunnel="culvert"),
).body
SPOTS = map_answer(
    element(1, 48.001, 2.0, name="Old Port", place="suburb", amenity=""),
    element(2, 10.0, 2.0, name="Overseas", place="suburb", amenity=""),
).body


def test_spots_and_lines_go_beside_another_source_with_the_maps_credit(tmp_path):
    files = {"a-lines.json": ROADS, "business.json": SHOP, "points.json": SPOTS}
    for name, content in files.items():
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    build_catalogue([tmp_path / name for name in files], tmp_path / "new.db")

    with closing(LoadedCatalogue(tmp_path / "new.db")) as loaded:
        town_map = loaded.town_map(Box(47.99, 1.99, 48.005, 2.02))
    assert [spot.name for spot in loaded.catalogue.spots] == ["Old Port"]
    assert loaded.catalogue.places[0].neighbourhoods == ("Old Port",)
    assert "OpenStreetMap" in loaded.info.attribution
    (road,) = town_map.lines
    assert (road.kind, road.name) == ("primary", "Long Road")
    assert road.points.ravel().tolist() == pytest.approx([48, 2, 48.01, 2])


def test_a_catalogue_from_before_maps_has_an_empty_one(tmp_path):
    (tmp_path / "business.json").write_text(SHOP)
    build_catalogue([tmp_path / "business.json"], tmp_path / "old.db")
    with closing(sqlite3.connect(tmp_path / "old.db")) as db:
        db.executescript("DROP TABLE spots; DROP TABLE map_lines")

    with closing(LoadedCatalogue(tmp_path / "old.db")) as loaded:
        assert loaded.town_map(Box(-90, -180, 90, 180)) == TownMap([], [])


def test_lines_alone_are_refused(tmp_path):
    (tmp_path / "lines.json").write_bytes(ROADS)
    with pytest.raises(ForkcastError, match="only a map's roads"):
        build_catalogue([tmp_path / "lines.json"], tmp_path / "new.db")


def test_a_japanese_address_by_its_block_and_hours_typed_in_german(tmp_path):
    tags = {"name": "A", "amenity": "cafe", "opening_hours": "Di 8-12 Uhr", "addr:housenumber": "7"}
    tags |= {"addr:neighbourhood": "青葉三丁目", "addr:block_number": "4"}
    export = json.dumps(
        {"elements": [{"type": "node", "id": 1, "lat": 35, "lon": 139, "tags": tags}]}
    )
    place = Imported(tmp_path, {"map.json": export}).named["A"]
    assert (place.address, place.neighbourhoods) == ("青葉三丁目4-7", ("青葉",))
    assert place.hours == ((1440 + 8 * 60, 1440 + 12 * 60),)
