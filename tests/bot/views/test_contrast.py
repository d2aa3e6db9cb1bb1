"""Comparing places by one criterion. It is Tuesday."""

import pytest

from bot.commands.compare import comparison
from bot.core.codes import reference
from engine.core.geo import Area
from tests.talking import ids, words


@pytest.fixture
def compare(ivy, context_of):
    async def compared(by, names, speaker=ivy, **options):
        context = await context_of(speaker)
        places = [context.view.place(context.view.row_of(name)) for name in names.split()]
        return await comparison(context, by, [*map(reference, places)], **options)

    return compared


@pytest.mark.parametrize(
    ("by", "order", "title"),
    [
        ("taste", "Alder Brook Cove", "Alder suits you best: "),
        ("taste", "Elm Fern", "I cannot tell which suits you best: I have no ratings"),
        ("price", "Brook Alder Cove Elm", "Brook is the cheapest: $"),
        ("price", "Alder Dune", "cost about the same, at $$"),
        ("price", "Cove Elm", "I cannot tell which is the cheapest: I have prices only for Cove"),
        ("dearest", "Cove Brook", "Cove costs more: $$$ against $"),
        ("latest", "Brook Alder Cove", "Brook is open latest: 1 am on Tuesday"),
        ("average", "Alder Dune Brook", "A tie for first: "),
        ("average", "Elm Fern", "I cannot tell which is the best rated: I have no averages"),
        ("average", "Brook Cove Gone", "Brook is better rated: 4.0 ★ against 3.0 ★"),
        ("popular", "Brook Alder Cove", "Brook has the most reviews: 900"),
        ("popular", "Cove Gone", "Pick Cove: Gone has closed for good"),
        ("good for kids", "Cove Dune Brook", "Good for kids: yes for Cove"),
        ("good for kids", "Alder Cove", "Good for kids: yes for both"),
        ("good for kids", "Dune Brook", "Neither of these is listed for “good for kids”"),
        ("ramen", "Alder Cove", "I cannot tell"),
        ("wait", "Brook Alder Cove", "Reviews of Brook most often say that the wait is short"),
        ("longest wait", "Alder Brook", "Alder most often say that you will have to wait"),
        ("gumbo", "Alder Cove", "Reviews of Alder speak most of “gumbo”: 4 of 7"),
    ],
)
async def test_the_title_answers_and_the_winner_comes_first(compare, by, order, title):
    reply = await compare(by, " ".join(order.split()[::-1]))
    assert title in reply.title
    tied = "tie" in reply.title or "no " in title
    assert sorted(ids(reply)) == sorted(order.split()) if tied else ids(reply) == order.split()


@pytest.mark.parametrize(
    ("by", "names", "time", "title"),
    [
        ("latest", "Cove Brook Alder", "sunday", "Alder is open latest: 11 pm on Sunday"),
        ("earliest", "Brook Alder Cove", "tuesday", "Cove opens earliest: 7 am on Tuesday"),
        ("earliest", "Cove Brook", "sunday", "Brook opens earlier: noon on Sunday"),
        ("latest", "Cove Dune", "sunday", "None of these is known to be open then: Sunday: closed"),
    ],
)
async def test_hours_are_those_of_the_day_asked_for(compare, by, names, time, title):
    assert (await compare(by, names, time=time)).title == title


async def test_a_channel_has_distances_from_a_public_origin_and_never_from_home(ivy, compare):
    await ivy.do("home 40.001, -80.001")
    assert ids(await compare("distance", "Cove Dune Brook")) == ["Brook", "Cove", "Dune"]
    assert "away" not in words(await compare("distance", "Cove Dune Brook", ivy.in_server()))
    park = Area("the park", "", 40.04, -80)
    reply = await compare("distance", "Cove Dune Brook", ivy.in_server(), origin=park)
    assert ids(reply) == ["Dune", "Cove", "Brook"]
    assert reply.title.endswith("from the park")
