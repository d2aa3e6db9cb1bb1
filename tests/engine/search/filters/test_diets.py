import pytest

from engine.core.places import Place
from engine.search.results import Standing, Support


def test_known_places_come_first_and_likely_ones_say_why(town):
    assert town.first("vegan") == {"Thai Gardens Cafe", "Open Larder"}
    evidence = town.evidence("vegan")
    assert evidence["Open Larder"] == "Listed as vegan"
    assert evidence["Smoke Ring"] == "Likely to have vegan food: 1 review mentions it"
    assert evidence["Thai Sorrel"] == "Likely to have vegan food: Thai places usually do"
    assert "Pizza Shack" not in evidence


def test_no_cuisine_vouches_for_halal_kosher_or_gluten_free(town):
    assert town.names("halal") == {"Saffron Gate"}  # One tip in 61 is too few.
    assert town.names("gluten free") == {"Pho 77"}
    assert not town.names("kosher")  # A tip has "kosher salt".


def test_a_standing_diet_is_graded_too_and_named_only_in_private(town):
    vegan = town.but(standing=Standing(diets=("vegan",)))
    assert vegan.first("thai") == {"Thai Gardens Cafe"}
    assert "vegan" in vegan.evidence("thai")["Thai Sorrel"]
    assert vegan.but(private=False).evidence("thai") == {
        "Thai Sorrel": "Likely, but not known, to fit your preferences",
        "Thai Gardens Cafe": "",
    }


def test_a_place_built_on_meat_or_known_not_to_cater_is_not_likely(town):
    street = town.among(
        Place("1", "Lotus", categories=("Thai",)),
        Place("2", "Satay Pit", categories=("Thai", "Barbeque")),
        Place("3", "Orchid", categories=("Thai",), lacks=("vegan",)),
    )
    assert street.names("vegan") == {"Lotus"}
    assert street.finder.feature(2, "vegan", street.asker) == Support("no")


@pytest.mark.parametrize(
    ("name", "feature", "support"),
    [
        ("casa brava", "outdoor seating", Support("yes")),
        ("thai sorrel", "wifi", Support("unknown")),
        ("thai sorrel", "vegan", Support("likely", "Thai places usually do")),
        ("thai sorrel", "halal", Support("unknown")),
        ("pho 77", "gluten free", Support("likely", "1 review mentions it")),
    ],
)
def test_one_place(town, name, feature, support):
    assert town.finder.feature(town.find(name).rows[0], feature, town.asker) == support
