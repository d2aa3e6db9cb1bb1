import numpy as np
import pytest

from engine.core.places import Place

MEXICAN = {"Casa Brava", "Taquería Sol", "Zorro Mexican Grill"}
PIZZA = {"Pizzeria Belmonte", "Pizza Shack", "Pizza", "Marco's Pizza", "Harbour Slice"}


@pytest.mark.parametrize(
    "line",
    ["mexican", "mexcian", "Mexican Restaurant", "🇲🇽", "im craving mexican food!!", "mexican asap"],
)
def test_a_cuisine_however_it_is_typed(town, line):
    assert town.names(line) == MEXICAN
    assert town.find(line).heading == "Mexican"


@pytest.mark.parametrize(
    "line", ["pizza", "piza", "pizzaaaa", "🍕", "🍕" * 99, "where can i get good pizza"]
)
def test_a_cuisine_word_gives_the_category_and_not_the_place_so_named(town, line):
    assert town.first(line) == PIZZA


def test_or_gives_either_and_a_diet_beside_a_cuisine_gives_both(town):
    assert town.names("thai or indian") == {"Thai Sorrel", "Thai Gardens Cafe", "Saffron Gate"}
    assert town.names("bbq, indian or vietnamese") == {"Smoke Ring", "Saffron Gate", "Pho 77"}
    assert town.names("vegan brunch") == {"Open Larder"}


def test_a_dish_comes_from_tips_with_its_count(town):
    assert town.evidence("soup dumplings") == {
        "金龙饺子馆": "“soup dumplings” in 3 reviews",
        "Lantern Wok": "“soup dumplings” in 1 review",
    }
    assert town.first("soup dumplings") == {"金龙饺子馆"}


def test_a_dish_that_the_lexicon_lacks_is_still_found_in_tips(town):
    assert town.names("paczki") == {"Cheap Eats Cafe"}


def test_two_foods_side_by_side_are_one_dish(town):
    assert town.first("fish tacos") == {"Casa Brava"}
    assert town.names("fish tacos") == MEXICAN


def test_a_dish_starts_a_longer_word_of_a_name_or_is_a_category(town):
    kinds = {"Schnitzelhaus": "Pubs", "Zum Hirsch": "Schnitzel", "Stube": "German"}
    street = town.among(*(Place(name, name, categories=(kind,)) for name, kind in kinds.items()))
    assert street.first("schnitzel") == {"Zum Hirsch"}
    said = street.evidence("schnitzel")
    assert said == {"Zum Hirsch": "", "Schnitzelhaus": "", "Stube": said["Stube"]}
    assert "going by its kind" in said["Stube"]


def test_a_poor_place_does_not_lead_by_its_name(town):
    averages = {"Burrito Hut": 2.5, "Burrito Loco": 4.0, "Sol": 4.5}
    street = town.among(
        *(Place(n, n, categories=("Mexican",), average=a) for n, a in averages.items())
    )
    assert street.first("burrito") == {"Burrito Loco"}
    assert street.names("burrito") == set(averages)


def test_places_for_a_treat_come_after_those_for_a_meal(town):
    kinds = {f"Trattoria {number}": ("Italian",) for number in range(40)}
    meals = set(kinds)
    kinds |= {"Heron Coffee": ("Italian", "Coffee & Tea"), "Scoops": ("Gelato",)}
    street = town.among(*(Place(n, n, categories=("Restaurants", *k)) for n, k in kinds.items()))
    assert street.first("") == street.first("italian") == street.first("not thai") == meals
    assert street.first("coffee") == {"Heron Coffee"}
    assert street.but(rated=np.array([0])).first("") == meals
    assert street.but(rated=np.array([41])).first("") == set(kinds)


def test_a_staple_implies_its_cuisine_without_any_text(bare_town):
    assert bare_town.names("tacos") == MEXICAN
    assert bare_town.first("tacos") == {"Taquería Sol"}
    assert bare_town.names("pho") == {"Pho 77"}


def test_without_text_a_rarer_dish_says_that_it_falls_back_on_the_cuisine(bare_town):
    found = bare_town.find("soup dumplings")
    assert "no tips or reviews" in found.notes[0]
    assert "Lantern Wok" in bare_town.called(found.rows)


def test_a_word_that_nothing_has_is_talk_in_a_sentence_and_a_name_otherwise(town):
    chatty = town.find("i need pizza for my bandmates")
    assert set(town.called(chatty.rows)) == PIZZA
    assert "bandmates" in chatty.notes[0]
    assert town.strict.names("i need pizza for my bandmates") == PIZZA
    assert not town.strict.names("bandmates pizza")
