"""Whatever is to be shown, nothing on a map covers anything else."""

import io
from typing import get_args

import numpy as np
from hypothesis import Phase, example, given, settings
from hypothesis import strategies as st
from PIL import Image, ImageColor, ImageDraw

from bot.views.map_picture import PIN, lettered, map_picture, measure
from engine.core.catalogue import Catalogue
from engine.core.places import Place
from engine.core.town_map import LineKind, MapLine, Spot, TownMap
from engine.maps.frame import HEIGHT, WIDTH
from engine.maps.plan import SYMBOL_RADIUS, plan_map
from engine.maps.sheet import PIN_RADIUS

BORDER = 100
NAMES = st.one_of(
    st.text(max_size=30),
    st.sampled_from(
        ["寿司の美登利", "مطعم", "🌮", "W" * 300, "Ẩm Thực Ágjy", "a\nb", "e" + "́" * 50]
    ),
    st.integers(1, 99).map("Upper Saint Mary's Road {}".format),
    st.integers(1, 99).map("Elm {}".format),
)
OFFSETS = st.integers(-20, 20).map(lambda step: step / 2000)
NEAR = st.builds(lambda up, across: (50 + up, 8 + across), OFFSETS, OFFSETS)
ANYWHERE = st.tuples(st.floats(-90, 90), st.floats(-180, 180))
SPOTS = st.builds(
    lambda name, kind, at: Spot(name, kind, *at),
    NAMES,
    st.sampled_from(["neighbourhood", "station", "stadium"]),
    NEAR,
)
LINES = st.builds(
    MapLine,
    st.sampled_from(get_args(LineKind)),
    st.lists(NEAR, min_size=2, max_size=3).map(np.array),
    NAMES,
)


def planned(positions, marks=(), spots=(), lines=()):
    places = [Place(str(n), "", latitude=a, longitude=b) for n, (a, b) in enumerate(positions)]

    def town_map(box, kinds):
        return TownMap(spots, [line for line in lines if line.kind in kinds])

    return plan_map(positions, dict(marks), Catalogue(places), town_map, "km", measure)


def inks(plan):
    """For each caption, pin and symbol, the pixels that it covers, with a border round the map."""
    size = (WIDTH + 2 * BORDER, HEIGHT + 2 * BORDER)
    for stamp, (x, y) in map(lettered, plan.captions):
        layer = Image.new("L", size)
        layer.paste(stamp.getchannel("A"), (x + BORDER, y + BORDER))
        yield np.array(layer) > 128
    discs = [(pin.at, PIN_RADIUS) for pin in plan.pins]
    for (x, y), radius in discs + [(at, SYMBOL_RADIUS[kind]) for kind, at in plan.symbols]:
        layer = Image.new("L", size)
        ImageDraw.Draw(layer).circle((x + BORDER, y + BORDER), radius - 1, 255)
        yield np.array(layer) > 0


@settings(max_examples=30, phases=[Phase.explicit, Phase.generate])
@example(
    [(50, 8)], [], {}, [Spot(f"Elm {n}", "station", 50.003, 8 - n / 440) for n in (0, 1)], [], ""
)
@given(
    st.lists(NEAR | st.just((50, 8)), min_size=1, max_size=10),
    st.lists(ANYWHERE, max_size=2),
    st.dictionaries(NAMES, NEAR | st.just((50, 8)), max_size=2),
    st.lists(SPOTS, min_size=8, max_size=20),
    st.lists(LINES, min_size=4, max_size=12),
    NAMES,
)
def test_nothing_overlaps_or_runs_off_the_map(near, far, marks, spots, lines, name):
    plan = planned([*near, *far], marks, spots, lines)
    covered = sum(ink.astype(np.int8) for ink in inks(plan))
    assert covered.max() == 1
    assert covered.sum() == covered[BORDER:-BORDER, BORDER:-BORDER].sum()
    names = dict.fromkeys(range(95, 95 + len(near) + len(far)), name)
    image = Image.open(io.BytesIO(map_picture(plan, names, "km", ())))
    for x, y in (pin.at for pin in plan.pins):
        assert image.getpixel((x, y + 15)) == ImageColor.getrgb(PIN)


def test_what_has_room_is_named():
    spots = [Spot("Old Town", "neighbourhood", 50.004, 8), Spot("Central", "station", 50, 8.006)]
    road = MapLine("primary", np.array([(49.995, 7.99), (49.998, 8.01)]), "West Mill Street")
    plan = planned([(50, 8)], {"Home": (50, 7.995)}, spots, [road])
    captions = {caption.text: caption for caption in plan.captions}
    assert captions.keys() == {"200 m", "Home", "Old Town", "Central", "W Mill St"}
    assert round(captions["W Mill St"].degrees) == 13


def test_a_far_place_points_its_way_from_the_edge():
    *near, far = planned([(50, 8), (50.005, 8), (50.002, 8.005), (50, 8.5)]).pins
    assert [pin.beyond_km for pin in near] == [None] * 3
    assert round(far.beyond_km) == 36 and far.at[0] > WIDTH - 60


def test_a_coast_drawn_backwards_does_not_drown_the_town():
    town, southwards = [(50, 8), (50.002, 8), (50.004, 8.001)], np.array([(51, 7.995), (49, 7.995)])
    sea = planned(town, lines=[MapLine("coastline", southwards)]).backdrop.sea
    assert sea[:, 0].all() and not sea[:, -1].any()
    assert planned(town, lines=[MapLine("coastline", southwards[::-1])]).backdrop.sea is None
