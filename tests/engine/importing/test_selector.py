import pytest

from engine.core.errors import ForkcastError
from tests.source_files import Imported, business, lines, review, tar_of


def town(name, city, state, latitude, **fields):
    return business(name, city=city, state=state, latitude=latitude, longitude=-88.0, **fields)


FILES = {
    "business.json": lines(
        town("centre", "St. Alder", "AA", 40.0),
        town("suburb", "Wrenfield", "BB", 40.2, categories="Food, Bakeries"),
        town("far", "Wrenfield", "CC", 45.0, categories="Bars, Nightlife"),
        town("chemist", "St. Alder", "AA", 40.0, categories="Food, Drugstores, Shopping"),
    )
}


@pytest.mark.parametrize(
    ("selection", "kept"),
    [
        ({}, "centre far suburb"),
        ({"categories": ("ALL",)}, "centre chemist far suburb"),
        ({"categories": ("bakery", "thai")}, "centre suburb"),
        ({"states": ("aa", "CC")}, "centre far"),
        ({"cities": ("saint alder", "Wrenfield, CC")}, "centre far"),
        ({"near": "St Alder"}, "centre suburb"),
        ({"near": "Wrenfield, BB", "radius_km": 10}, "suburb"),
        ({"near": "45.01, -88"}, "far"),
    ],
)
def test_a_selection_narrows_the_import(tmp_path, selection, kept):
    assert list(Imported(tmp_path, FILES, **selection).places) == kept.split()


@pytest.mark.parametrize(
    ("selection", "message"),
    [
        ({"states": ("AA", "TX")}, r'state "TX".*AA \(1\), BB \(1\), CC \(1\)'),
        ({"cities": ("Wrenfeild",)}, 'Did you mean "Wrenfield BB"'),
        ({"near": "Austin"}, r"St\. Alder AA \(1\)"),
        ({"near": "Wrenfield"}, "more than one"),
        ({"categories": ("Sushi",)}, r"Food \(2\)"),
        ({"states": ("AA",), "cities": ("Wrenfield",)}, "together"),
        ({"radius_km": 5}, "needs a centre"),
    ],
)
def test_one_that_matches_nothing_says_what_there_is(tmp_path, selection, message):
    with pytest.raises(ForkcastError, match=message):
        Imported(tmp_path, FILES, **selection)


def test_a_mistyped_city_is_refused_before_a_releases_reviews_are_read(tmp_path):
    members = {
        "business.json": lines(*(business(f"b{number}") for number in range(10_000))),
        "review.json": lines(review("ann", "b1")) + b"unreadable\n" * 50,
    }
    with pytest.raises(ForkcastError, match='Did you mean "Alder Falls ZZ"'):
        Imported(tmp_path, {"release.tar": tar_of(members)}, cities=("Adler Falls",))


def test_the_centre_may_come_in_a_later_file_of_an_archive(tmp_path):
    members = {
        "one/business.json": lines(town("suburb", "Wrenfield", "BB", 40.2)),
        "one/review.json": lines(review("ann", "suburb")),
        "two/business.json": lines(town("centre", "St. Alder", "AA", 40.0)),
    }
    imported = Imported(tmp_path, {"towns.tar": tar_of(members)}, near="St. Alder")
    assert imported.ratings == [("ann", "suburb", 4)]
