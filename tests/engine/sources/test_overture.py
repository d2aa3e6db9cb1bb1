import io
import struct
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from engine.core.errors import ForkcastError
from engine.importing.build import build_catalogue
from tests.source_files import Imported, business, geojson, lines

PIZZA = ["food_and_drink", "restaurant", "mediterranean_restaurant", "pizza_restaurant"]


def row(place_id, name, street="12 Elm St", latitude=40.0, hierarchy=PIZZA, **fields):
    return {
        "id": place_id,
        "position": [-88.0, latitude],
        "names": {"primary": name, "common": None},
        "taxonomy": {"primary": hierarchy[-1], "hierarchy": hierarchy},
        "confidence": 0.8,
        "addresses": [{"freeform": street, "locality": "Alder", "region": "US-ZZ"}],
        "brand": {"wikidata": None, "names": {"primary": None}},
        "sources": [{"update_time": "2026-04-07T10:00:15Z"}, {"update_time": None}],
        "phones": None,
        "websites": None,
        "operating_status": "open",
    } | fields


def features(rows):
    return [
        {
            "type": "Feature",
            "geometry": {"type": "Point", "coordinates": item["position"]},
            "properties": {key: value for key, value in item.items() if key != "position"},
        }
        for item in rows
    ]


def parquet(rows):
    rows = [item | {"geometry": struct.pack("<BIdd", 1, 1, *item["position"])} for item in rows]
    content = io.BytesIO()
    pq.write_table(pa.Table.from_pylist(rows), content)
    return content.getvalue()


ROWS = [
    row("copy", "Luna Pizza Alder", "12 Elm Street", 40.0001, phones=["+15555550100"]),
    row("luna", "Luna Pizza", confidence=0.99, websites=["https://luna.example"]),
    row("branch", "Luna Pizza", "90 Elm St", 40.001),
    row("cuban", "Sol", hierarchy=[*PIZZA[:2], "caribbean_restaurant", "cuban_restaurant"]),
    row("gone", "Vega", operating_status="permanently_closed", confidence=0.0),
    row("junk", "Ballet School", confidence=0.2),
    row("dentist", "Smiles", hierarchy=["health_care", "dentist"]),
    row("sweets", "Bonbon", hierarchy=["food_and_drink", "casual_eatery", "candy_store"]),
]


@pytest.mark.parametrize(
    "write",
    [parquet, lambda rows: geojson(*features(rows)), lambda rows: lines(*features(rows))],
    ids=["geoparquet", "geojson", "geojsonseq"],
)
def test_places_to_eat_are_kept_without_junk_or_duplicates(tmp_path, write):
    imported = Imported(tmp_path, {"places.data": write(ROWS)})

    assert set(imported.places) == {"luna", "branch", "cuban", "gone"}
    luna = imported.places["luna"]
    assert (luna.source, luna.latitude, luna.longitude) == ("overture", 40, -88)
    assert (luna.address, luna.city, luna.state) == ("12 Elm St", "Alder", "ZZ")
    assert (luna.phone, luna.website) == ("+15555550100", "https://luna.example")
    assert luna.cuisines == ("Pizza",)
    assert imported.places["cuban"].cuisines == ("Cuban", "Caribbean")
    assert imported.places["gone"].closed
    for line in ("Merged 1 place", "1 place that Overture doubts", "2 places not for food"):
        assert line in imported.report
    assert str(imported.info.data_date) == "2026-04-07"
    assert imported.info.attribution == "Overture Maps Foundation"


def test_a_bad_row_is_counted(tmp_path):
    rows = [*ROWS[1:4], row("off", "Off the map", latitude=4_000_000.0)]
    assert "Skipped 1 bad row" in Imported(tmp_path, {"p.parquet": parquet(rows)}).report


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (parquet(ROWS)[:-20], "cut short"),
        (parquet(ROWS)[:300] + parquet(ROWS)[-300:] + b"taxonomy\xff\xff\xff\x7fPAR1", "damaged"),
        (parquet([{"position": [1.0, 2.0], "height": 3}]), "does not hold Overture's places"),
        (geojson(*features([row("a", "Luna", taxonomy=None)])), "Get a current file"),
    ],
    ids=["cut", "damaged", "other parquet", "old release"],
)
def test_a_wrong_file_is_refused_with_the_cause(tmp_path, content, cause):
    (tmp_path / "file").write_bytes(content)
    with pytest.raises(ForkcastError, match=cause):
        build_catalogue([tmp_path / "file"], tmp_path / "c.db")


def test_someone_elses_parquet_file_in_a_folder_is_ignored(tmp_path):
    files = {"b.json": lines(business("a")), "x.parquet": parquet([{"position": [1.0, 2.0]}])}
    assert list(Imported(tmp_path, files).places) == ["a"]


def test_without_pyarrow_the_error_names_the_extra(tmp_path, monkeypatch):
    content = parquet(ROWS)
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    with pytest.raises(ForkcastError, match=r"needs pyarrow.*\[parquet\]"):
        Imported(tmp_path, {"p.parquet": content})


def test_boulders_real_file_without_the_removed_column(tmp_path, real_data):
    content = io.BytesIO()
    table = pq.read_table(real_data / "overture/boulder-2026.parquet")
    pq.write_table(table.drop_columns("categories"), content)
    places = Imported(tmp_path, {"p.parquet": content.getvalue()}).places.values()
    assert 350 < len(places) < 400
    assert len({(place.name, place.address) for place in places}) == len(places)
