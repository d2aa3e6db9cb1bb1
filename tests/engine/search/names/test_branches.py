import pytest

from engine.core.geo import Area
from engine.core.places import Place

KIOSK = Place(
    "kiosk",
    "Heron Bay Brewing",
    address="1 Airport Rd",
    city="Ashford",
    metro="Ashford",
    review_count=100,
)


def rival(name, reviews, city="Ashford", closed=False):
    return Place(
        "rival",
        name,
        address="2 Oak St",
        city=city,
        metro=city,
        review_count=reviews,
        closed=closed,
    )


@pytest.mark.parametrize(
    "line",
    ["heron bay brewing", "the heronbay brewing", "heron bay brewnig", "heron bay brewing ashford"],
)
@pytest.mark.parametrize(
    "name",
    [
        "Heron Bay Brewing Company",
        "The Heron Bay Brewing Co.",
        "Heron Bay Brewing at the Docks",
        "Original Heron Bay Brewing",
    ],
)
def test_a_better_known_longer_name_is_asked_about_first(town, line, name):
    named = town.among(KIOSK, rival(name, 1200)).rate(f"{line} 5")
    assert (named.rows, named.certain, named.stars) == ((1, 0), False, 5)


def test_a_namesake_as_well_known_is_asked_about_second(town):
    named = town.among(KIOSK, rival("Heron Bay Brewing Company", 80)).rate("heron bay brewing 5")
    assert (named.rows, named.certain) == ((0, 1), False)


@pytest.mark.parametrize(
    "other",
    [
        rival("Heron Bay Brewing Company", 9),
        rival("Heron Bay Brewing Company", 900, closed=True),
        rival("Heron Bay Brewing Company", 900, city="Port Selby"),
        rival("Blue Heron Tasting Room and Bay Brewing", 900),
    ],
)
def test_an_unlikely_namesake_leaves_no_doubt(town, other):
    named = town.among(KIOSK, other).but(area=Area("", "Ashford")).rate("heron bay brewing 5")
    assert (named.rows[0], named.certain) == (0, True)


@pytest.mark.parametrize(
    ("line", "row"),
    [("heron bay brewing company", 1), ("heron bay brewing airport rd", 0), ("id:kiosk", 0)],
)
def test_either_place_can_still_be_named_beyond_doubt(town, line, row):
    named = town.among(KIOSK, rival("Heron Bay Brewing Company", 900)).rate(f"{line} 5")
    assert (named.rows[0], named.certain) == (row, True)
