import math

from hypothesis import given
from hypothesis import strategies as st

from engine.core.geo import EARTH_RADIUS_KM
from engine.core.selection import Town
from engine.sources.downloads.overpass import query
from tests.download_server import boxes_of, is_in


@given(st.floats(-89.999, 89.999), st.floats(-180, 180), st.floats(0.1, 100))
def test_the_boxes_of_a_query_cover_its_circle_anywhere_on_earth(latitude, longitude, km):
    boxes = boxes_of(query(Town("", "", latitude, longitude, radius_km=km), 180, 512))

    assert all(-90 <= s < n <= 90 and -180 <= w <= e <= 180 for s, w, n, e in boxes)
    assert abs(latitude) > 80 or all((n - s) * (e - w) < 1 for s, w, n, e in boxes)
    up, angle = math.radians(latitude), km / EARTH_RADIUS_KM
    for bearing in map(math.radians, range(0, 360, 5)):
        rise = math.sin(up) * math.cos(angle) + math.cos(up) * math.sin(angle) * math.cos(bearing)
        turn = math.atan2(
            math.sin(bearing) * math.sin(angle) * math.cos(up),
            math.cos(angle) - math.sin(up) * rise,
        )
        across = (longitude + math.degrees(turn) + 180) % 360 - 180
        assert is_in(boxes, math.degrees(math.asin(min(max(rise, -1), 1))), across)
