"""How far a place is: from a named area, the last search, home, or another place."""

import pytest

from bot.commands.answers import answers
from engine.core.geo import format_distance
from engine.reading.asks import Ask


@pytest.fixture
def ask(context_of):
    async def asked(speaker, topic, detail="", places=("Alder",)):
        context = await context_of(speaker)
        reply = await answers(context, [Ask(topic, detail)], [*map(context.view.row_of, places)])
        return reply.title

    return asked


async def test_a_distance_is_from_what_is_named_or_was_searched_or_is_home(ivy, ask):
    assert (await ask(ivy, "distance")).startswith("From where?")
    await ivy.do("home 40.020, -80.000")
    assert await ask(ivy, "distance") == "Alder: 1.4 mi from your home"
    await ivy.do("find near dune")
    assert await ask(ivy, "distance") == "Alder: 2.1 mi from Dune"
    assert await ask(ivy, "distance", "brook") == "Alder: 0.7 mi from Brook"
    assert (await ask(ivy, "distance", "xyzzy")).startswith("From where?")
    assert await ask(ivy, "apart", places=("Alder", "Cove")) == "Cove: 1.4 mi from Alder"


@pytest.mark.parametrize("origin", ["", "me", "home", "here"])
async def test_a_channel_is_told_no_distance_from_home(ivy, ask, origin):
    await ivy.do("home 40.020, -80.000")
    assert (await ask(ivy.in_server(), "distance", origin)).startswith("From where?")


@pytest.mark.parametrize(
    ("km", "metric", "imperial"),
    [(0, "10 m", "10 ft"), (0.123, "120 m", "400 ft"), (0.996, "1.0 km", "0.6 mi")],
)
def test_a_short_distance_is_in_metres_or_feet(km, metric, imperial):
    assert (format_distance(km, "km"), format_distance(km, "mi")) == (metric, imperial)
