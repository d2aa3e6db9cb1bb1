import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core.places import Place
from engine.search.results import Standing

THAI = {"Thai Sorrel", "Thai Gardens Cafe"}


@pytest.mark.parametrize(
    ("line", "names", "heading", "set_aside"),
    [
        ("cheap thai", {"Thai Sorrel"}, "Thai, $$ or less", ("$",)),
        ("thai with a patio", THAI, "Thai", ("outdoor seating",)),
        ("indian in brookvale", {"Saffron Gate"}, "Indian near Brookvale", ("in brookvale",)),
        (
            "thai patio in brookvale",
            {"Thai Gardens Cafe"},
            "Thai in Brookvale",
            ("outdoor seating",),
        ),
        ("bbq open 9am $$", {"Smoke Ring"}, "Barbeque, $$", ("open at 9 am",)),
        ("thai indian", {*THAI, "Saffron Gate"}, "Thai or Indian", ("Thai + Indian",)),
        ("szechuan in brookvale", {"Lantern Wok 2"}, "Chinese in Brookvale", ("Szechuan",)),
        ("ethiopian with a patio", {"Casa Brava"}, "Places, outdoor seating", ("Ethiopian",)),
        ("xyzzy with a patio", {"Casa Brava"}, "Places, outdoor seating", ("xyzzy",)),
        ("smoke ring open 9am", {"Smoke Ring"}, "Smoke Ring", ("open at 9 am",)),
        ("halal pizza", {"Saffron Gate"}, "Places, halal", ("Pizza",)),
    ],
)
def test_as_little_as_possible_is_set_aside_and_named(town, line, names, heading, set_aside):
    found = town.find(line)
    assert (set(town.called(found.rows)), found.heading) == (names, heading)
    assert found.set_aside == set_aside
    assert any(f"“{set_aside[0]}”" in note and "set aside" in note for note in found.notes)
    assert not town.strict.names(line)


def test_with_nothing_known_to_be_open_those_with_unknown_hours_are_listed(town):
    found = town.find("pizza open 9am")
    assert (found.heading, town.called(found.rows)) == ("Pizza, hours not known", ["Pizza"])


def test_with_nothing_cheap_the_cheapest_come_first(town):
    found = town.find("cheap seafood")
    assert (found.order, len(found.rows)) == ("price", 2)


def test_with_nothing_within_reach_the_closest_come_first(town):
    found = town.at_home_in("Brookvale").find("bbq within 1 km")
    assert (found.order, town.called(found.rows)) == ("distance", ["Smoke Ring"])


@pytest.mark.parametrize(
    ("line", "missing"),
    [("cheap thai", "no prices"), ("thai open now", "no opening hours"), ("thai patio", "outdoor")],
)
def test_what_the_data_lacks_is_said_and_set_aside(bare_town, line, missing):
    found = bare_town.find(line)
    assert (found.heading, set(bare_town.called(found.rows))) == ("Thai", THAI)
    assert missing in found.notes[0]
    assert not bare_town.strict.names(line)


def test_a_diet_that_nothing_meets_gives_no_places_and_a_choice(town):
    found = town.find("kosher pizza")
    assert not len(found.rows)
    assert [town.find(offer.query).heading for offer in found.alternatives] == ["Pizza"]


def test_a_standing_budget_gives_way_in_private_words(town):
    found = town.but(standing=Standing(budget=1)).find("bbq")
    assert town.called(found.rows) == ["Smoke Ring"]
    assert (found.notes, "budget" in found.standing_notes[0]) == ((), True)


def test_a_standing_diet_stays_and_the_cuisine_gives_way(town):
    member = town.but(standing=Standing(diets=("halal",)))
    found = member.find("bbq")
    assert town.called(found.rows) == ["Saffron Gate"]
    assert "halal" not in str((found.heading, found.notes))
    assert member.names(found.alternatives[0].query) == {"Smoke Ring"}


def test_a_party_planner_is_no_place_to_eat(town):
    kinds = {
        "Balloons": ("Party & Event Planning", "Event Planning & Services", "Vegan"),
        "Chef Ida": ("Personal Chefs", "Vegan", "Thai"),
        "Banquet": ("Party & Event Planning", "Italian", "Vegan"),
    }
    street = town.among(*(Place(name, name, categories=kind) for name, kind in kinds.items()))
    assert street.names("") == street.names("vegan") == {"Banquet"}
    assert street.names("personal chef") == street.names("chef ida") == {"Chef Ida"}


wishes = st.lists(
    st.sampled_from(
        [
            "$$$$",
            "cheap",
            "thai",
            "sushi",
            "in atlantis",
            "in brookvale",
            "open 5am",
            "patio",
            "xyzzy",
            "zorro",
            "5 stars",
        ]
    ),
    max_size=5,
)


@settings(max_examples=150)
@given(wishes)
def test_there_are_always_places_and_never_refused_ones(town, wishes):
    found = town.find(f"{', '.join(wishes)}, no chains, not pizza, vegan")
    names = set(town.called(found.rows))
    assert names
    assert names <= town.names("vegan anywhere") - {"Zorro Mexican Grill"} or len(found.named)
