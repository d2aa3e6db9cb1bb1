import re
import tomllib
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.core.places import Place
from engine.reading.searches import Search, read_search
from engine.search.query import Food

SEAFOOD = {"Dara O'Shea's Oyster House", "Gull & Anchor"}
THAI = {"Thai Sorrel", "Thai Gardens Cafe"}
ASK = "ask the restaurant"

ALLERGIES = [
    "allergic to {}",
    "i am allergic to {}",
    "I’m alergic too {}!!",
    "{} allergy",
    "severe {} allergies",
    "hey guys, Dave is awfully allergic to {}",
    "my kid is allergic to {}",
    "i cant eat {}",
    "she can not really have {} anymore",
    "not supposed to eat {}",
    "{} intolerant",
    "{}-free dinner",
    "{} makes me sick",
    "{} doesn't agree with me",
    "i break out in hives if i eat {}",
    "i love {} but can't eat it",
    "not allergic to eggs just {}",
]
DISLIKES = [
    "no {}",
    "i dont eat {}",
    "my wife won't touch {}",
    "hate {}",
    "can't stand the smell of {}",
    "she's pregnant so no {}",
    "sick of greasy {}",
    "anything but {}",
    "any cuisine but {}",
    "absolutely no more {}",
    "not a big fan of {}",
    "i dont want {} again",
    "{} is not my thing",
    "{}? no thanks",
    "{}'s out",
    "{} won't work",
    "{} again? no",
    "don't send me to a {} place",
    "stop suggesting {}",
    "rule {} out",
    "we had {} last night",
    "my gf vetoed {}",
    "places that aren't {}",
]
WISHES = [
    "i am after {}",
    "can't wait for {}",
    "cant get enough {}",
    "can't say no to {}",
    "i dont mind {}",
    "dont know, maybe {}",
    "i never get tired of {}",
    "i don't hate {}",
    "why not {}",
    "nothing but {}",
    "never had {}",
    "no, {}",
    "no i want {}",
    "no allergies, {} please",
    "isn't there any {} around",
    "who wouldn't want {}",
    "cant think of anything but {}",
    "{} with my gf",
]


@pytest.mark.parametrize(("food", "places"), [("seafood", SEAFOOD), ("thai", THAI)])
class TestWaysToSayIt:
    @pytest.mark.parametrize("line", ALLERGIES + DISLIKES)
    def test_a_refusal_excludes_and_an_allergy_says_to_ask(self, town, line, food, places):
        found = town.find(line.format(food))
        assert set(town.called(found.rows)) == town.names("") - places
        assert any(ASK in note for note in found.notes) == (line in ALLERGIES)

    @pytest.mark.parametrize("line", WISHES)
    def test_a_wish_is_no_refusal(self, town, line, food, places):
        found = town.find(line.format(food))
        assert (set(town.called(found.rows)), found.notes) == (places, ())


@pytest.mark.parametrize(
    ("line", "heading"),
    [
        ("my son is allergic to peanuts and shelfish", "Places, no peanuts, no shellfish"),
        ("peanut, egg and diary allergies", "Places, no peanuts, no eggs, no dairy"),
        ("allergies: tree nuts, soy", "Places, no tree nuts, no soy"),
        ("allergic to nuts, thai and eggs", "Places, no nuts, not Thai, no eggs"),
        ("allergic to shellfish. peanuts too", "Places, no shellfish, no peanuts"),
        ("allergic to quinces and figs", "Places, no “quinces”, no “figs”"),
        ("no meat or fish", "Places, vegetarian, no fish"),
        ("celiac", "Places, no gluten"),
        ("allergic to shellfish, thai or indian?", "Thai or Indian, no shellfish"),
        ("mexican and a nut allergy", "Mexican, no nuts"),
        ("i want tacos and thai makes me sick", "Tacos, not Thai"),
        ("hate thai, pizza please", "Pizza, not Thai"),
        ("no pork pho", "Pho, no pork"),
        ("mexican but i cant eat burritos", "Mexican, not Burrito"),
        ("casa brava, i'm allergic to nuts", "Casa Brava, no nuts"),
        ("thai sorrel, i hate fish", "Thai Sorrel, no fish"),
        ("i want thai for free", "Thai"),
        ("allergy friendly pizza", "Pizza"),
        ("gf is allergic to nuts", "Places, no nuts"),
        ("worst day ever, pizza", "Pizza"),
        ("thai, i hate crowds", "Thai"),
        ("dinner, but marcos pizza never again", "Places, not “marcos pizza”"),
        ("not crazy expensive", "Places, $$ or less"),
        ("pizza, not overly fancy", "Pizza, $$ or less"),
        ("not tryna spend a lot", "Places, $$ or less"),
        ("thai without paying an arm and a leg", "Thai, $$ or less"),
        ("i dont drink coffee", "Places, not Coffee & Tea"),
        ("thai aint it today", "Places, not Thai"),
        ("im not diabetic, want thai", "Thai"),
        ("pescatarian", "Places, no meat"),
        ("im diabetic, want thai", "Thai, no sugar"),
        ("who can accommodate food allergies", "Best bets"),
        ("get rid of the franchises", "Places, no chains"),
        ("pizzad out, whats for dinner", "Places, not Pizza"),
        ("gf pho", "Pho, gluten free"),
        ("pizza places that arent too expensive", "Pizza, $$ or less"),
        ("i dont want to drive for pizza", "Pizza"),
    ],
)
def test_what_a_refusal_reaches(town, line, heading):
    found = town.find(line)
    assert (found.heading, len(found.rows) > 0) == (heading, True)


KINDS = {
    "Peanut Gallery": "Bars",
    "Siam Corner": "Thai",
    "Crab Hut": "Diners",
    "Maki Maki": "Sushi Bars",
    "Dairy Barn": "Diners",
    "Two Scoops": "Gelato",
    "Crust": "Pizza",
    "Safe Slice": "Pizza, Gluten-Free",
}


@pytest.fixture(scope="module")
def street(town):
    return town.among(
        *(Place(name, name, categories=tuple(kind.split(", "))) for name, kind in KINDS.items())
    )


@pytest.mark.parametrize(
    ("line", "left_out"),
    [
        ("peanut allergy", {"Peanut Gallery", "Siam Corner", "Two Scoops"}),
        ("allergic to shellfish", {"Crab Hut", "Maki Maki"}),
        ("lactose intolerant", {"Dairy Barn", "Two Scoops", "Crust", "Safe Slice"}),
        ("allergic to gluten", {*KINDS} - {"Safe Slice"}),
        ("i have allergies", set()),
    ],
)
def test_an_allergen_rules_out_the_places_built_on_it(street, line, left_out):
    assert street.names("") - street.names(line) == left_out
    assert ASK in street.find(line).notes[0]


def test_a_cuisine_that_is_asked_for_stays_with_a_warning(street):
    found = street.find("thai, peanut allergy")
    assert street.called(found.rows) == ["Siam Corner"]
    assert "You asked for Thai," in found.notes[1]
    assert (
        "You asked for Ice Cream & Frozen Yogurt," in street.find("dairy-free ice cream").notes[1]
    )


def test_a_name_does_not_take_in_an_allergen(street):
    assert "Dairy Barn" not in street.names("barn dairy allergy")


wishes = st.lists(
    st.sampled_from(["$$$$", "thai", "tacos", "in atlantis", "open 5am", "kosher", "xyzzy"]),
    max_size=3,
)


@settings(max_examples=200)
@given(wishes, st.sampled_from(ALLERGIES), st.sampled_from(["", "vegan"]))
def test_no_alternative_or_field_sets_an_allergy_aside(town, wishes, allergy, diet):
    found = town.find(f"{allergy.format('seafood')}. i want {' '.join(wishes)}", diet=diet)
    for result in (found, *(town.find(offer.query) for offer in found.alternatives)):
        assert len(result.rows) or result is found
        assert SEAFOOD.isdisjoint(town.called(result.rows))
        assert ASK in result.notes[0]


def test_an_allergy_in_the_diet_field_is_kept_too(town):
    found = town.find("$$$$", diet="shellfish allergy")
    assert len(found.rows)
    assert SEAFOOD.isdisjoint(town.called(found.rows))


def test_a_coeliac_gets_only_places_with_a_sign_of_gluten_free_food(street):
    assert street.evidence("pizza safe for a coeliac") == {"Safe Slice": "Listed as gluten free"}


@pytest.mark.parametrize(("kind", "refused"), [("refusals", True), ("wishes", False)])
def test_idioms(town, kind, refused):
    examples = tomllib.loads(Path(__file__).with_name("attitudes.toml").read_text("utf-8"))
    lines = [line.strip() for line in re.split(r"[|\n]", examples["examples"][kind].strip())]
    scope = town.finder.scope(town.asker)

    def is_refused(line):
        foods = read_search(scope, Search(line.replace("X", "thai"))).each(Food)
        return any(clause.negated for clause, food in foods if food.label == "Thai")

    assert [line for line in lines if is_refused(line) != refused] == []
