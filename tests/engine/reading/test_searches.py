from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.reading.searches import Search
from engine.search.results import Standing


def said(found):
    return repr(replace(found, evidence=None))


BROOKVALE_PIZZA = {"Pizza", "Marco's Pizza"}


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"where": "Brookvale"}, "in brookvale"),
        ({"where": "near Thai Sorrel"}, "near thai sorrel"),
        ({"where": "home"}, "near me"),
        ({"where": "Brookvale", "within": "2 miles"}, "within 2 miles of brookvale"),
        ({"price": 2}, "$$ or less"),
        ({"open": "late"}, "open late"),
        ({"open": "open sunday 10am"}, "open sunday 10am"),
        ({"open": "24 hours"}, "open 24 hours"),
        ({"within": "1"}, "within 1 km"),
        ({"diet": "vegan"}, "vegan"),
        ({"order": "price"}, "sort by price"),
        ({"metro": "Port Selby"}, "in port selby area"),
    ],
)
def test_a_field_means_what_its_words_mean(town, fields, words):
    member = town.at_home_in("Ashford")
    assert said(member.find("food", **fields)) == said(member.find(f"food {words}"))


@pytest.mark.parametrize(
    ("text", "fields"),
    [
        ("in ashford", {"where": "Brookvale"}),
        ("in atlantis", {"where": "Brookvale"}),
        ("$$$", {"price": 1}),
        ("open 9am", {"open": "late"}),
        ("within 50 km", {"where": "44002", "within": "1 km"}),
        ("cheapest", {"order": "average"}),
        ("in brookvale", {"metro": "Port Selby"}),
        ("near thai sorrel", {"metro": "Port Selby"}),
    ],
)
def test_a_field_takes_the_place_of_the_text_on_its_subject(town, text, fields):
    found = town.find(f"food {text}", **fields)
    assert len(found.rows)
    assert said(found) == said(town.find("food", **fields))


def test_a_diet_field_adds_to_the_diets_in_the_text(town):
    assert town.find("gluten free", diet="vegan").heading == "Places, gluten free, vegan"


def test_a_metro_area_keeps_a_town_inside_it(town):
    assert town.names("pizza in brookvale", metro="Ashford") == BROOKVALE_PIZZA


def test_a_field_and_a_name_stay_apart(town):
    assert town.names("cheap eats cafe", price=2) >= {"Cheap Eats Cafe"}
    assert town.names("in-n-over", where="Ashford") == {"In-N-Over Burger"}
    assert not town.strict.names(open="larder")


@pytest.mark.parametrize("ending", ["not", "with no", "anything but", "not thai or", "-"])
def test_a_negation_does_not_reach_a_field(town, ending):
    assert town.names(f"pizza {ending}", where="Brookvale") == BROOKVALE_PIZZA
    assert town.names(f"brunch {ending}", diet="vegan") == {"Open Larder"}


@pytest.mark.parametrize(
    ("field", "value"),
    [
        ("where", "tacos"),
        ("where", "Atlantis"),
        ("where", "x" * 999),
        ("open", "whatever"),
        ("open", "shack"),
        ("open", "🦖"),
        ("within", "belmonte"),
        ("diet", "shack"),
        ("diet", "patio"),
        ("price", 9),
        ("order", "height"),
        ("metro", "Brookvale"),
    ],
)
def test_a_field_that_means_nothing_is_named_and_set_aside_unless_it_is_a_diet(town, field, value):
    found = town.find("pizza", **{field: value})
    assert str(value)[:40] in found.notes[0]
    if field == "diet":
        assert not len(found.rows)
        assert [town.names(offer.query) for offer in found.alternatives] == [town.names("pizza")]
    else:
        assert set(town.called(found.rows)) == town.names("pizza")


def test_lifting_preferences_keeps_the_fields(town):
    kosher = town.but(standing=Standing(diets=("kosher",)))
    (offer,) = kosher.find("pizza", where="Brookvale").alternatives
    assert kosher.names(offer.query) == BROOKVALE_PIZZA


values = st.text(max_size=12) | st.sampled_from(
    ["", "", "Ashford", "near me", "now", "late", "2 km", "vegan", "not", "pizza", "id:Id5"]
)
texts = st.sampled_from(["", "thai", "cheap pizza not", "zorro open 5am", "not thai $$$$ tacos"])


@settings(max_examples=300)
@given(st.builds(Search, texts, values, st.none() | st.integers(0, 5), values, values, values))
def test_any_search_gets_places_or_a_reason_and_offers_that_work(town, search):
    found = town.find(search)
    assert len(found.rows) or found.notes
    for offer in found.alternatives:
        again = town.find(offer.query)
        assert (again.heading, len(again.rows) > 0) == (offer.label, True)


def test_a_place_that_is_left_out_takes_its_chain_with_it(town):
    found = town.find("mexican", without=("Id2", "gone"))
    assert set(town.called(found.rows)) == {"Casa Brava", "Taquería Sol"}
    assert found.heading == "Mexican, not Zorro Mexican Grill"
