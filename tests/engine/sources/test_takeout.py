from tests.source_files import Imported, geojson


def test_saved_places_become_a_catalogue_with_no_credit_to_a_map(tmp_path):
    where = {"name": "Luna", "address": "12 Elm St, Alder, ZZ 00311, USA"}
    content = geojson(
        {"geometry": {"coordinates": [-88.2, 40.1]}, "properties": {"location": where}},
        {"geometry": {"coordinates": [0, 0]}, "properties": {"google_maps_url": "x"}},
    )
    imported = Imported(tmp_path, {"Saved Places.json": content})
    (place,) = imported.places.values()
    assert (place.address, place.city, place.state) == ("12 Elm St", "Alder", "ZZ")
    assert (place.latitude, place.source, imported.info.attribution) == (40.1, "takeout", "")
    assert "1 map feature with no name" in imported.report
    assert "every place is taken for a restaurant" in imported.report
