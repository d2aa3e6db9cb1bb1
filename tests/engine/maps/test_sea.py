import numpy as np
import pytest

from engine.maps.sea import sea_mask

MIDDLE = np.array([50.0, 50.0])
Y, X = np.mgrid[:100, :100]


def sea_of(*lines):
    return sea_mask([np.array(line, dtype=float) for line in lines], MIDDLE, 100, 100)


@pytest.mark.parametrize("degrees", range(0, 360, 15))
def test_the_sea_is_on_the_right_of_a_coast_that_stops_short_of_the_edges(degrees):
    east, south = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    start, end = (MIDDLE + by * np.array([east, south]) for by in (-20, 20))
    rightwards = (Y - 50) * east - (X - 50) * south
    sea = sea_of([MIDDLE, end], [start, MIDDLE])
    assert sea[rightwards > 1].all() and not sea[rightwards < -1].any()


def test_an_island_has_sea_all_round():
    sea = sea_of([(30, 30), (30, 70), (70, 70)], [(70, 70), (70, 30), (30, 30)])
    from_middle = np.maximum(abs(X - 50), abs(Y - 50))
    assert sea[from_middle > 21].all() and not sea[from_middle < 19].any()


def test_a_coast_out_of_sight_floods_nothing():
    assert not sea_of([(-300, -200), (-300, 400)]).any()


def test_a_gap_in_the_coast_floods_no_land():
    sea = sea_of([(20, -10), (20, 40)], [(20, 44), (20, 110)])
    assert not sea[:, 21:].any() and sea[:, :19].mean() > 0.9
