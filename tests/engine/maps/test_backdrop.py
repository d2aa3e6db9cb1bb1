import numpy as np

from engine.core.catalogue import Catalogue
from engine.core.places import Place
from engine.core.town_map import MapLine, Spot, TownMap
from engine.maps.backdrop import backdrop_of
from engine.maps.frame import Frame

FRAME = Frame(50, 8, 0.01)


def backdrop(frame=FRAME, places=(), spots=(), lines=()):
    def town_map(box, kinds):
        return TownMap(list(filter(box.holds, spots)), [n for n in lines if n.kind in kinds])

    return backdrop_of(frame, Catalogue(places), town_map)


def test_both_sides_of_the_date_line_are_named():
    spots = [Spot("West", "district", -17, 179.99), Spot("East", "district", -17, -179.99)]
    for longitude in (179.999, -179.999, 180.001):
        named = backdrop(Frame(-17, longitude, 0.01), spots=spots).nameable
        assert sorted(each.name for each in named) == ["East", "West"]


def test_small_roads_are_left_out_where_there_are_too_many():
    course = np.array([(50, 8), (50.01, 8)])
    lines = [MapLine("primary", course), *[MapLine("tertiary", course)] * 6000]
    assert len(backdrop(lines=lines[:100]).strokes) == 100
    assert [stroke.kind for stroke in backdrop(lines=lines).strokes] == ["primary"]


def test_a_crowded_town_shows_a_sample_of_its_places():
    places = [
        Place(str(n), "", latitude=49.98 + n // 100 / 2500, longitude=7.96 + n % 100 / 1250)
        for n in range(9000)
    ]
    assert 4000 <= len(backdrop(places=places).dots) <= 8000


def test_a_place_that_has_closed_has_no_dot():
    places = [Place(str(n), "", latitude=50 + n / 100, longitude=8, closed=n > 0) for n in (0, 1)]
    assert backdrop(places=places).dots.tolist() == [[400, 360]]
