"""Broken lines, and how far a neighbourhood reaches."""

import pytest

from engine.core.places import Place
from engine.core.town_map import Spot
from engine.importing.spots import with_neighbourhoods
from engine.sources.cells.map_features import line_of


@pytest.mark.parametrize("geometry", [None, [], [None], [{"lat": 50, "lon": 8}, None]])
def test_a_way_of_fewer_than_two_points_is_no_line(geometry):
    assert line_of("primary", geometry, {}) is None


@pytest.mark.parametrize("north", [5_540_000, float("nan")])
def test_a_line_that_is_not_in_degrees_is_refused(north):
    with pytest.raises(ValueError, match="not in degrees"):
        line_of("primary", {"coordinates": [[8, 50], [8, north]]}, {})


def neighbourhood_of(city, north_km):
    """That of one more place, north of a neighbourhood with five places of Ellbach."""
    places = [Place(str(n), "", city="Ellbach", latitude=50, longitude=8) for n in range(5)]
    places.append(Place("other", "", city=city, latitude=50 + north_km / 111, longitude=8))
    spots = [Spot("Millside", "neighbourhood", 50, 8)]
    return with_neighbourhoods(places, spots)[-1].neighbourhoods


def test_a_neighbourhood_reaches_neither_far_nor_into_another_town():
    assert neighbourhood_of("Ellbach", 2) == ("Millside",)
    assert neighbourhood_of("Ellbach", 5) == neighbourhood_of("Tarnwick", 2) == ()
