import numpy as np
import pytest

from engine.core.geo import KM_PER_MILE, distance_km
from engine.maps.frame import Frame, frame_around, in_view

CLOSE = [(50.0, 8.0), (50.01, 8.0), (50.0, 8.02), (50.005, 8.01)]


def test_north_is_up_and_distances_are_true_both_ways():
    frame = frame_around(CLOSE)
    corner, north, east, _ = frame.pixels(CLOSE)
    up, across = (distance_km(*CLOSE[0], *other) / frame.km_per_pixel for other in CLOSE[1:3])
    assert north - corner == pytest.approx([0, -up], abs=0.5)
    assert east - corner == pytest.approx([across, 0], abs=0.5)


def test_a_far_place_is_left_off_but_a_spread_list_is_held_whole():
    far = (50.4, 8.0)
    assert frame_around([*CLOSE, far]) == frame_around(CLOSE)
    for places in ([far, *CLOSE], [CLOSE[0], far], [*CLOSE[:2], far, (50.2, 8.2), (50.3, 7.9)]):
        assert in_view(frame_around(places).pixels(places)).all()


def test_a_mark_is_taken_in_only_if_it_is_near():
    near, far = (50.025, 8.0), (50.3, 8.0)
    assert not in_view(frame_around(CLOSE).pixels([near]))[0]
    assert in_view(frame_around(CLOSE, [near, far]).pixels([near, far])).tolist() == [True, False]


def test_a_town_on_the_date_line_is_one_town():
    assert frame_around([(-16.8, 179.99), (-16.8, -179.99)]).km < 5


@pytest.mark.parametrize("units", ["km", "mi"])
def test_the_scale_bar_is_as_long_as_it_says(units):
    km_in = {"km": {"m": 0.001, "km": 1}, "mi": {"ft": 0.0003048, "mi": KM_PER_MILE}}[units]
    for km_per_pixel in np.geomspace(0.002, 50, 200):
        pixels, words = Frame(0, 0, km_per_pixel).scale_bar(units)
        amount, unit = words.replace(",", "").split()
        assert pixels * km_per_pixel == pytest.approx(float(amount) * km_in[unit])
        assert 70 < pixels <= 200.001
