import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.places import Place
from engine.matching.matcher import PlaceMatcher


def place(name, address, latitude, **fields):
    return Place(
        name, name, address=address, city="Alder", latitude=latitude, longitude=-88.0, **fields
    )


PLACES = [
    place("Café Lumen", "12 N Elm St, Ste 4", 40.0),
    place("Burrito Barn", "9 Main St", 40.01),
    place("Burrito Barn", "700 Mill Ave", 40.05),
    place("Luna Pizza", "3 Oak Rd", 40.1),
    place("Pho 88", "5 Oak Rd", 40.2),
    place("金龙饺子馆", "1 Pier Rd", 40.3),
]
MATCHER = PlaceMatcher(PLACES)


@pytest.mark.parametrize(
    ("given_", "row"),
    [
        (("the CAFE lumen",), 0),
        (("Cafe Lumen", "Alder"), 0),
        (("Lumen", "12 North Elm Street, Alder, ZZ 00311, USA"), 0),
        (("Burrito Barn", "700 Mill Avenue"), 2),
        (("Burrito Barn", "Mill Ave 700, 00311 Alder"), 2),
        (("Burito Barn", "", 40.0102, -88.0), 1),
        (("Luna Pizza Kitchen", "", 40.1005, -88.0), 3),
        (("金龙饺子馆",), 5),
    ],
)
def test_the_same_place_in_another_sources_words(given_, row):
    match = MATCHER.match(*given_)
    assert (match.rows[0], match.certain) == (row, True)


@pytest.mark.parametrize(
    ("given_", "rows"),
    [
        (("Burrito Barn",), (1, 2)),
        (("Burrito Barn", "41 Main St", 40.0108, -88.0), (1, 2)),
        (("Cafe Lumen", "12 S Elm St"), (0,)),
        (("Cafe Lumen", "Boston"), (0,)),
        (("Cafe Lumen", "", 40.02, -88.0), (0,)),
        (("Lumen Cafe",), (0,)),
        (("Cafe Lumen", "12 N Elm St", 47.0, -122.0), ()),
        (("Luna Sushi", "3 Oak Rd", 40.1, -88.0), ()),
        (("Pho 89", "5 Oak Rd"), ()),
        (("Ember",), ()),
    ],
)
def test_doubt_is_never_passed_off_as_a_match(given_, rows):
    match = MATCHER.match(*given_)
    assert (match.rows, match.certain) == (rows, False)


def test_only_an_address_or_a_position_locates_a_place():
    assert not MATCHER.match("Café Lumen").located
    assert MATCHER.match("Café Lumen", "12 Elm St").located


@given(st.text(max_size=20), st.text("12 ,#ElmSt\n", max_size=15))
def test_any_name_and_address_are_safe(name, address):
    match = MATCHER.match(name, address)
    assert set(match.rows) <= set(range(len(PLACES)))
    assert match.rows or not match.certain
