import numpy as np
import pytest

from engine.reviews import indexer, inverter, topics
from engine.reviews.mention import Mention, describe

PLAIN = ["The table was set and the food arrived."] * 10


def order(index, wish):
    return np.argsort(-index.fit(wish).scores, kind="stable").tolist()


def test_a_share_of_reviews_counts_and_not_their_number(reviewed):
    index = reviewed(
        {"Big": ["A patio."] * 6 + PLAIN * 9, "Small": ["A patio."] * 5 + PLAIN, "None": PLAIN}
    )
    found = index.fit("Can you recommend a restaurant with a patio and a zeppelin?")
    assert found.scores.argmax() == 1
    assert (found.known, found.unknown) == (("patio",), ("zeppelin",))
    assert found.mentioned.tolist() == [True, True, False]
    assert [found.evidence(row) for row in (1, 2, 3)] == [(Mention("patio", 5, 15),), (), ()]


def test_a_denial_and_a_rant_recommend_nothing(reviewed):
    index = reviewed(
        {
            "Denied": ["They don't have any ramen."] * 8 + PLAIN,
            "Panned": [(1, "The ramen ruined my week.")] * 8 + PLAIN,
            "Liked": ["Had the ramen."] * 2 + PLAIN,
        }
    )
    assert order(index, "ramen")[0] == 2
    assert index.fit("ramen").mentioned.tolist() == [False, False, True]
    assert [part.tolist() for part in index.mentions("ramen")] == [[2], [2]]


def test_a_wish_can_refuse(reviewed):
    index = reviewed(
        {
            "Loud": [(2, "So loud.")] * 6 + PLAIN,
            "Silent": PLAIN,
            "Hushed": ["It is not too loud."] * 4 + PLAIN,
        }
    )
    assert order(index, "not loud") == [2, 1, 0]
    assert not index.fit("not loud").mentioned[0]
    assert index.fit("not loud").evidence(2) == (Mention("not loud", 4, 14),)


def test_words_together_beat_the_same_words_apart(reviewed):
    apart, together = "Soup, then dumplings.", "Then soup dumplings."
    index = reviewed({"A": [apart] * 5 + PLAIN, "B": [together] * 5 + PLAIN, "C": PLAIN})
    assert order(index, "soup dumplings") == [1, 0, 2]
    assert index.fit("soup dumplings").evidence(1) == (Mention("soup dumplings", 5, 15),)


@pytest.mark.parametrize("wish", ["cosy", "the cosiest spot", "somewhere snug"])
def test_a_mood_is_found_in_reviewers_own_words(reviewed, wish):
    index = reviewed({"A": ["Cosy."] + PLAIN * 3, "B": ["Quaint and intimate."] * 5 + PLAIN})
    assert order(index, wish)[0] == 1
    assert index.fit(wish).telling and not index.fit(wish).unknown


def test_of_two_equal_fits_the_better_liked_leads(reviewed):
    said = {"Awful": "Pierogi. Awful.", "Lovely": "Pierogi. Lovely.", "Other": "Toast. Here."}
    index = reviewed({name: [text] * 9 for name, text in said.items()})
    assert order(index, "pierogi")[:2] == [1, 0]


def test_places_with_like_reviews_lend_each_other_evidence(reviewed, monkeypatch):
    monkeypatch.setattr(topics, "TOPICS", 1)
    kinds = ["Espresso, croissant, armchair.", "Brisket, smoke, napkin."]
    places = {f"Place {n}": [kinds[n % 2]] * 8 for n in range(16)}
    for n in (0, 2, 4):
        places[f"Place {n}"] = [f"{kinds[0]} Crossword."] * 8
    scores = reviewed(places).fit("crossword").scores
    assert scores[6::2].min() > scores[1::2].max() + 0.2


def test_a_word_that_is_spread_evenly_tells_nothing(reviewed):
    texts = ["My husband came."] * 10
    index = reviewed(
        {"A": texts + ["A terrace."] * 30, "B": texts + PLAIN * 3, "C": texts + PLAIN * 3}
    )
    assert index.fit("husband, food").telling == ()
    assert index.fit("husband terrace").telling == ("terrace",)


def test_a_place_without_text_is_last_and_a_wish_without_words_has_no_fit(reviewed):
    index = reviewed({"Blank": [], "A": ["Tacos."] * 3, "B": PLAIN})
    assert order(index, "tacos") == [1, 2, 0]
    assert [index.fit(wish) for wish in ("", "recommend a place", "zeppelin")] == [None] * 3


def test_counts_do_not_depend_on_the_size_of_batches(reviewed, monkeypatch):
    monkeypatch.setattr("engine.importing.text_spool.BATCH_BYTES", 200)
    monkeypatch.setattr("engine.importing.text_spool._BUFFER_BYTES", 100)
    monkeypatch.setattr("engine.store.term_blocks._POSTINGS_PER_BLOCK", 7)
    monkeypatch.setattr(inverter, "_POSTINGS_AT_ONCE", 20)
    places = {
        f"P{n}": [f"Green curry, green curry and word{k}." for k in range(n)] for n in range(9)
    }
    index = reviewed(places)
    assert [part.tolist() for part in index.mentions("green curry")] == [list(range(1, 9))] * 2
    for k in range(8):
        assert index.mentions(f"word{k}")[0].tolist() == list(range(k + 1, 9))


def test_only_a_large_import_drops_its_rarest_pairs(reviewed, monkeypatch):
    monkeypatch.setattr(indexer, "_TEXTS_PER_PAIR", 3)
    index = reviewed({"A": ["Plum tart.", "Fig jam."], "B": ["Fig jam."]})
    assert [len(index.mentions(p)[0]) for p in ("fig jam", "plum tart", "plum")] == [2, 0, 1]


def test_evidence_is_a_share_only_where_that_reads_well():
    assert describe([Mention("cosy", 20, 98), Mention("date", 1, 98), Mention("x", 1, 98)]) == (
        "“cosy” in 1 review in 5 · “date” in 1 review"
    )
    assert describe([Mention("pho", 80, 98)]) == "“pho” in 80 reviews"
    assert describe([Mention("pho", 1, 1)]) == "“pho” is mentioned"
