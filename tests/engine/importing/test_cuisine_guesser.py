import pytest

from tests.source_files import Imported, business, feature, geojson, lines

AUSTRIA, GERMANY, US, ESTONIA, BRITAIN = (47.7, 14.1), (51, 10), (40, -88), (58.6, 25.5), (52, -1)


def imported(tmp_path, spot, *places):
    found = (feature(n, *spot, **{"addr:city": "Alder"}, **tags) for n, tags in enumerate(places))
    return Imported(tmp_path, {"map.geojson": geojson(*found)})


@pytest.mark.parametrize(
    ("spot", "tags", "cuisines"),
    [
        (GERMANY, {"name": "City Döner", "amenity": "fast_food"}, {"Kebab", "Fast Food"}),
        (US, {"name": "Trattoria Lucia"}, {"Italian"}),
        (US, {"name": "Пицерија Луна"}, {"Pizza"}),
        (US, {"name": "Seoul BBQ"}, {"Korean"}),
        (US, {"name": "Main Street", "brand": "Subway"}, {"Sandwiches"}),
        (AUSTRIA, {"name": "Landgasthof Moser"}, {"Austrian"}),
        (GERMANY, {"name": "Gasthof Moser"}, {"German"}),
        (AUSTRIA, {"name": "Gasthaus Akropolis"}, {"Greek"}),
        (AUSTRIA, {"name": "Moser", "cuisine": "regional;pizza"}, {"Austrian", "Pizza"}),
        (ESTONIA, {"name": "Tamm", "cuisine": "regional"}, {"Estonian"}),
        (US, {"name": "Gasthof Moser"}, set()),
        (US, {"name": "Indian Creek Lodge"}, set()),
        (US, {"name": "Rita's Italian Ice"}, set()),
        (US, {"name": "Hamburg Inn"}, set()),
        (US, {"name": "Café Mexico", "amenity": "cafe"}, {"Cafes", "Coffee & Tea"}),
        (US, {"name": "Tokyo", "amenity": "bar"}, {"Bars"}),
        (US, {"name": "Pizza Palace", "cuisine": "greek"}, {"Greek"}),
    ],
)
def test_a_name_gives_a_cuisine_only_where_that_is_safe(tmp_path, spot, tags, cuisines):
    (place,) = imported(tmp_path, spot, tags).places.values()
    assert set(place.cuisines) == cuisines


def test_a_branch_takes_the_cuisine_of_its_chain(tmp_path):
    found = imported(tmp_path, US, {"name": "Zorro's", "cuisine": "peruvian"}, {"name": "Zorro's"})
    assert [place.cuisines for place in found.places.values()] == [("Peruvian",)] * 2
    assert "Took the cuisine of 1 place" in found.report


def test_yelps_categories_are_left_alone(tmp_path):
    files = {"b.json": lines(business("a", "Pizza Palace", categories="Restaurants"))}
    assert Imported(tmp_path, files).places["a"].cuisines == ()


@pytest.mark.parametrize(("spot", "units"), [(US, "mi"), (BRITAIN, "mi"), (AUSTRIA, "km")])
def test_units_go_by_the_country(tmp_path, spot, units):
    assert imported(tmp_path, spot, {"name": "Luna"}).info.units == units


@pytest.mark.parametrize(("spot", "address"), [(US, "12a Salzgasse"), (AUSTRIA, "Salzgasse 12a")])
def test_the_house_number_goes_where_the_country_writes_it(tmp_path, spot, address):
    tags = {"name": "Luna", "addr:street": "Salzgasse", "addr:housenumber": "12a"}
    assert imported(tmp_path, spot, tags).named["Luna"].address == address


def test_several_house_numbers_are_a_range(tmp_path):
    tags = {"name": "Luna", "addr:street": "Salzgasse", "addr:housenumber": "18; 19;20"}
    assert imported(tmp_path, AUSTRIA, tags).named["Luna"].address == "Salzgasse 18-20"
