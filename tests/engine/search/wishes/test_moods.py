from datetime import timedelta

import numpy as np
import pytest

from engine.core.places import FEATURES, Place
from engine.search.vocabulary import MOOD_OF, STAND_INS, lexicon_terms, stem
from engine.search.wishes.moods import RULES


def best(town, line):
    found = town.find(line)
    return town.called([found.rows[np.lexsort((-found.relevance, found.tier))[0]]])[0]


def test_every_mood_names_real_features_and_rules_and_keeps_its_phrases():
    for phrase, mood in MOOD_OF.items():
        assert set(mood.features) <= set(FEATURES)
        assert mood.rule in ("", *RULES)
        meaning = lexicon_terms()[stem(phrase.split())].meaning
        assert meaning == mood or getattr(meaning, "describes", False), phrase
    assert set(STAND_INS) <= {*FEATURES, "cheap", "dear", "early", "late"}


def test_without_text_a_mood_goes_by_cuisines(bare_town):
    assert {"Thai Sorrel", "Saffron Gate"} <= bare_town.names("something spicy")
    assert "Pizza Shack" not in bare_town.names("something spicy")
    assert bare_town.evidence("hangover food")["Pho 77"] == "For a hangover, going by its kind"


def test_with_text_reviews_lead_and_the_row_says_so(town):
    assert best(town, "im so hungover") == "Pho 77"
    assert town.evidence("im so hungover")["Pho 77"] == "“hangover” in 1 review"


def test_a_mood_orders_a_cuisine_and_gives_way_where_nothing_shows_it(town):
    assert town.first("date night pizza") == town.strict.names("date night pizza")
    assert town.evidence("date night pizza")["Pizzeria Belmonte"] == "Listed as: romantic"
    assert town.names("date night pizza") == town.names("pizza")
    found = town.find("thai with a view")
    assert (found.heading, found.set_aside) == ("Thai", ("a view",))


def test_a_mood_stands_in_for_a_filter_that_the_data_lacks(bare_town):
    found = bare_town.find("somewhere with wifi")
    assert bare_town.called(found.rows) == ["Inkwell Café"]
    assert "go by the kind of place" in found.notes[0]


def test_any_other_words_are_looked_for_in_reviews(town):
    line = "Where can I sink into armchairs?"
    assert town.evidence(line) == {"Inkwell Café": "“armchairs” in 2 reviews"}
    assert town.find(line).heading == "“sink into armchairs”"


@pytest.mark.parametrize("line", ["cant", "12", "again", "pizza cant 12", "truly pizza until"])
def test_a_leftover_word_is_no_dish_and_no_name(town, line):
    found = town.find(line)
    assert (found.heading, found.relevance) == ("Pizza" if "pizza" in line else "Best bets", None)


@pytest.mark.parametrize("line", ["somewhere by a gate", "i want a ring of onions"])
def test_an_everyday_word_in_a_sentence_is_no_name(town, line):
    assert not len(town.find(line).named)


def test_a_refused_word_counts_against_the_places_whose_reviews_have_it(town):
    found = town.find("no armchairs")
    stars = dict(zip(town.called(found.rows), found.relevance, strict=True))
    assert (found.heading, found.set_aside) == ("Not “armchairs”", ())
    assert stars["Inkwell Café"] < stars["Casa Brava"]


def test_everyday_words_apart_from_the_food_are_an_aside(town):
    assert town.find("im by the window and want coffee").heading == "Coffee & Tea"
    assert town.find("i want coffee with armchairs").heading == "Coffee & Tea, “armchairs”"


def test_a_hidden_gem_is_well_rated_little_reviewed_and_no_chain(town):
    figures = {"Gem": (4.5, 20), "Fluke": (5, 3), "Dull": (3, 20), "Famous": (4.5, 900)}
    street = town.among(
        *(Place(name, name, average=a, review_count=n) for name, (a, n) in figures.items()),
        Place("c", "Branch", average=4.5, review_count=20, chain="branch"),
    )
    assert street.evidence("any hidden gems?") == {"Gem": ""}
    assert street.names("somewhere popular") == {"Famous"}


def test_a_surprise_is_well_rated_and_changes(town):
    minutes = [town.but(now=town.asker.now + timedelta(minutes=n)) for n in range(5)]
    assert len({best(later, "surprise me") for later in minutes}) > 1
    assert min(town.asker.view.place(row).average for row in town.find("surprise me").rows) >= 4


def test_something_different_leaves_out_the_cuisines_rated(town):
    member = town.but(rated=town.find("thai sorrel").rows)
    assert member.names("something different") == {"Saffron Gate", "Pho 77"}


def test_the_data_cannot_tell_what_is_new(town):
    assert "does not say when places opened" in town.find("whats new in town").notes[0]


@pytest.mark.parametrize(
    ("line", "names"),
    [
        ("something like zorro", {"Casa Brava", "Taquería Sol"}),
        ("like casa brava but better", {"Taquería Sol", "Zorro Mexican Grill"}),
        ("pizza better than harbour slice", {"Pizza", "Marco's Pizza", "Pizza Shack"}),
        ("i like casa brava", {"Casa Brava"}),
    ],
)
def test_somewhere_like_a_named_place(town, line, names):
    assert town.names(line) == names


def test_a_question_keeps_the_hours_that_the_data_lacks_for_reviews(reviewed_town):
    assert best(reviewed_town, "where can i find the best late-night food?") == "Smoke Ring"


def test_an_unnamed_allergy_is_looked_for_in_reviews(reviewed_town):
    assert best(reviewed_town, "which places accommodate food allergies?") == "Saffron Gate"


def test_a_search_that_only_refuses_a_word_says_so(reviewed_town):
    assert reviewed_town.find("not crowded").only_refuses
    assert not reviewed_town.find("hangover food, not crowded").only_refuses


def test_a_line_that_means_nothing_does_not_order_the_list(town):
    found = town.find("my table was in a friend of my husband")
    assert found.relevance is None


@pytest.mark.parametrize(
    ("line", "heading"), [("open early", "Early in the day"), ("cheapest", "Good value")]
)
def test_a_mood_stands_in_for_early_hours_and_the_lowest_price(bare_town, line, heading):
    assert bare_town.find(line).heading == heading
