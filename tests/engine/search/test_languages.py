"""A reply's language changes the words of a search's result, and nothing else."""

import pytest

from engine.language.translation import languages, speaking
from engine.reading.searches import Search, read_search
from engine.reading.wishes import meaningful, pack
from engine.search.results import Standing

LINES = [
    "",
    "vegan tomorrow at 7pm",
    "cheap thai or mexican open late",
    "tacos no pork",
    "allergic to peanuts",
    "romantic with a patio within 1 km",
    "zorro burrito not italian",
    "thai zzyzx $$$$",
]


def outcome(member, line):
    found = member.find(line)
    wishes = pack(meaningful(read_search(member.scope, Search(line))))
    counts = len(found.notes), len(found.set_aside), len(found.standing_applied)
    return [*found.rows], [*found.tier], found.categories, found.standing_diets, wishes, counts


@pytest.mark.parametrize("code", languages()[1:])
@pytest.mark.parametrize("standing", [Standing(), Standing(diets=("gluten free",), budget=2)])
def test_places_diets_and_buttons_are_those_of_english(town, code, standing):
    member = town.but(standing=standing)
    with speaking(code):
        translated = [outcome(member, line) for line in LINES]
    assert translated == [outcome(member, line) for line in LINES]


@pytest.mark.parametrize(
    ("old", "heading"),
    [
        (("open now", None, 1, None), "open now"),
        (("open afternoon", 840, 120, None), "open afternoon"),
        (("open until 10 pm", 1319, 1, None), "open until 10 pm"),
        (("open tomorrow evening", 1110, 120, "2027-01-05"), "open tomorrow evening"),
        (("open Friday", 240, 1200, "2027-01-08"), "open Friday"),
        (("open Friday 15 Jan at noon", 720, 1, "2027-01-15"), "open Friday 15 Jan at noon"),
    ],
)
def test_a_time_that_an_old_button_spelt_out_is_described_as_it_was(town, old, heading):
    assert town.find(Search(wishes=(("t", "", *old),))).heading.endswith(heading)
