import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from engine.reading.needs import avoided, breaks, joined
from engine.search.query import Clause, Word
from tests.engine.reading.dialogues import held, listing, read

NO_LIFTING = [
    "im not allergic to peanuts?",
    "im not allergic to kiwi",
    "no, peanut allergy",
    "i can eat peanuts, tom cant",
    "im not allergic to kiwi but peanuts",
    "im not allergic to kiwi its peanuts",
    "im not allergic to peanuts, my son is",
    "i wish i was not allergic to peanuts",
    "please do not ever forget my peanut allergy",
    "did you forget my peanut allergy",
    "why do you ignore my allergy",
    "somewhere with a clear peanut allergy policy",
    "clear allergy labels would be nice",
    "forget the peanuts",
    "what about shrimp",
    "dont forget im vegan",
    "never drop vegan",
    "i dont need a patio i need vegan",
    "my friend is not vegan",
    "my friend is vegetarian",
    "my wife wants halal instead",
]


@pytest.mark.parametrize(
    ("lines", "needs"),
    [
        (["im allergic to peanuts and shellfish"], {"peanuts!", "shellfish!"}),
        (["pizza, my son has a kiwi allergy"], {"kiwi!"}),
        (["does smoke ring have a patio, im allergic to nuts"], {"nuts!"}),
        (["smoke ring was great but im allergic to nuts"], {"nuts!"}),
        (["went to smoke ring yesterday, im allergic to nuts"], {"nuts!"}),
        (["im allergic to nuts", "and eggs"], {"nuts!", "eggs!"}),
        (["i have allergies", "peanuts"], {"peanuts!"}),
        (["im allergic to nuts", "i did mention the allergy"], {"nuts!"}),
        (["pizza, no nuts", "its an allergy"], {"nuts!"}),
        (["im coeliac", "im not coeliac anymore"], set()),
        (["im vegan"], {"vegan"}),
        (["what should i order at smoke ring, im vegan"], {"vegan"}),
        (["halal burgers, no pork"], {"halal", "pork"}),
        (["no pizza"], set()),
        (["no nuts", "im allergic to nuts"], {"nuts!"}),
        (["im allergic to nuts", "no nuts"], {"nuts!"}),
        (["im vegan", "halal too"], {"vegan", "halal"}),
    ],
)
def test_a_need_is_held_through_a_new_search(town, lines, needs):
    assert held(read(town, *lines, "thai").needs) == needs


@pytest.mark.parametrize(
    ("line", "lifted"),
    [
        ("im not allergic to peanuts", {"peanuts!"}),
        ("forget the shrimp allergy", {"shrimp!"}),
        ("forget the allergies", {"peanuts!", "shrimp!"}),
        ("im not vegan anymore", {"vegan"}),
        ("forget vegan", {"vegan"}),
        ("pizza, any diet", {"vegan"}),
        ("halal instead", {"vegan"}),
        ("vegetarian is fine", {"vegan"}),
        ("i can eat shrimp now", {"shrimp!"}),
        *((line, set()) for line in NO_LIFTING),
    ],
)
def test_a_need_is_lifted_only_when_asked(town, line, lifted):
    before = read(town, "vegan thai, im allergic to peanuts and shrimp")
    after = read(town, "thai", line, needs=before.needs)
    assert held(before.needs) - held(after.needs) == lifted


def test_an_allergy_is_held_however_many_needs_there_are(town):
    many = [Clause(Word(), negated=True, text=f"thing{number}") for number in range(40)]
    needs = joined(tuple(many), read(town, "im allergic to nuts").needs)
    assert "nuts!" in held(needs) and len(needs) < len(many)


FOLLOW_UPS = [
    *NO_LIFTING,
    *("cheaper", "more", "undo", "start over", "yes", "no", "thanks", "not that", "the second one"),
    *("peanuts", "peanut noodles instead", "forget the peanuts", "forget it", "never mind"),
    *("any diet", "forget the diet", "im vegan", "im not vegan anymore", "vegan instead"),
    *("something like smoke ring", "find me chinese", "i live in brookvale", "i love peanuts"),
    *(
        "casa brava 4/5",
        "loved casa brava",
        "is it open",
        "which is cheapest",
        "🥜",
        "?",
        "a " * 40,
    ),
]


@settings(max_examples=150)
@given(st.lists(st.sampled_from(FOLLOW_UPS), min_size=1, max_size=6))
def test_no_run_of_follow_ups_loses_an_allergy(town, lines):
    shown = listing(town, "Casa Brava", "Smoke Ring", "Pho 77")
    assert "peanuts!" in held(
        read(town, "pizza, im allergic to peanuts", *lines, shown=shown).needs
    )


@pytest.mark.parametrize(
    ("told", "dish", "off_limits"),
    [
        ("im allergic to shellfish", "Garlic Shrimp", True),
        ("im allergic to shrimp", "tempura", True),
        ("im allergic to kiwi", "tart with kiwis", True),
        ("im vegan", "pork belly", True),
        ("im vegan", "vegan falafel", False),
        ("im allergic to eggs", "eggplant", False),
    ],
)
def test_which_dishes_a_need_rules_out(town, told, dish, off_limits):
    assert breaks(dish, avoided(read(town, told).needs)) == off_limits
