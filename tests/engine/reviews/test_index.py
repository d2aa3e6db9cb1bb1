import pytest

OTHER = {"Other": ["We parked outside and waited for our table."] * 30}


def counts(mentions):
    return {mention.words: mention.count for mention in mentions}


def test_dishes_have_their_whole_name_in_its_usual_spelling(reviewed):
    texts = ["The famous Turtle Soup was great.", "Loved the turtle soup!"] * 4
    texts += ["Crème brûlée, please."] * 3 + ["Creme brulee, please.", "Good soup."]
    texts += ["I had shrimp and grits."] * 4 + ["PAD THAI is good."] * 3
    assert counts(reviewed({"Place": texts} | OTHER).known_for(0)) == {
        "turtle soup": 8,
        "shrimp and grits": 4,
        "crème brûlée": 4,
        "pad Thai": 3,
    }


def test_a_word_is_a_dish_if_people_order_it(reviewed):
    texts = ["I ordered the zorblat.", "We met the landlord."] * 4
    assert counts(reviewed({"Place": texts} | OTHER).known_for(0)) == {"zorblat": 4}


def test_its_own_name_a_rant_and_a_denial_are_not_what_a_place_is_known_for(reviewed):
    texts = ["Rusty Oyster is the best.", "No gumbo here.", (1, "The burger is a crime.")] * 6
    texts += ["Good fries.", "Everything is fried."] * 3
    assert counts(reviewed({"Rusty Oyster": texts} | OTHER).known_for(0)) == {"fries": 3}


def test_a_dish_that_few_recommend_is_mentioned_but_not_known_for(reviewed):
    texts = ["Good tiramisu."] * 2 + ["Get the lamb shank.", "The gnocchi is not good."]
    index = reviewed({"Place": [*texts, "We saw a calzone."]} | OTHER)
    assert counts(index.dishes(0)) == {"tiramisu": 2, "lamb shank": 1}
    assert index.known_for(0) == ()


def test_a_place_may_be_known_for_the_dish_that_it_is_named_after(reviewed):
    index = reviewed({"Polar Ice Cream": ["Great ice cream."] * 4} | OTHER)
    assert counts(index.known_for(0)) == {"ice cream": 4}


def test_a_sentence_with_no_opinion_is_not_quoted(reviewed):
    assert reviewed({"Place": ["The owners now take cards at the till."] * 3}).quote(0) is None


def test_two_complaints_among_many_reviews_are_not_repeated(reviewed):
    places = {"Few": ["Rude."] * 2 + ["Fine."] * 8, "Many": ["Rude."] * 2 + ["Fine."] * 28}
    index = reviewed(places | {"Other": OTHER["Other"] * 5})
    assert (counts(index.complaints(0)), index.complaints(1)) == ({"rude staff": 2}, ())


def test_two_spellings_are_one_dish(reviewed):
    texts = ["Good omelet."] * 5 + ["Good omelette."] * 4
    assert list(counts(reviewed({"Place": texts} | OTHER).known_for(0))) == ["omelet"]


def test_praise_and_complaint_heed_negation_and_stars(reviewed):
    texts = ["Huge portions.", (1, "The staff were not friendly."), (2, "So authentic, they say.")]
    index = reviewed({"Place": texts * 4 + ["It is never loud."] * 4} | OTHER)
    assert counts(index.praise(0)) == {"big portions": 4}
    assert counts(index.complaints(0)) == {"rude staff": 4}
    assert index.praise(1) == index.complaints(2) == index.known_for(2) == ()


@pytest.mark.parametrize(
    ("average", "quoted"),
    [(4.5, "The lamb curry here is wonderful."), (1.5, "The lamb curry here is disgusting.")],
)
def test_the_quote_is_typical_and_agrees_with_the_average(reviewed, average, quoted):
    texts = [
        (5, "My uncle collects wonderful antique barometers."),
        (5, "We went on Sunday. The lamb curry here is wonderful. See you."),
        (1, "The lamb curry here is disgusting."),
        (5, "It is wonderful lamb curry, lamb curry."),
        (5, "The lamb curry is fucking wonderful, lamb curry."),
    ]
    assert reviewed({"Place": texts}, {"Place": average}).quote(0) == quoted


def test_a_translation_is_quoted_without_googles_label(reviewed):
    text = "(Translated by Google) Wonderful arepas and fresh juice.\n\n(Original)\nArepas ricas."
    assert reviewed({"Place": [text]}).quote(0) == "Wonderful arepas and fresh juice."
