import pytest

from engine.sources.cuisines import category_for
from tests.source_files import Imported


@pytest.mark.parametrize(
    ("word", "category"),
    [
        ("steak_house", "Steakhouses"),
        ("BBQ", "Barbeque"),
        ("Thai food", "Thai"),
        ("crêperie", "Creperies"),
        ("sandwich", "Sandwiches"),
        ("fish_and_chips", "Fish & Chips"),
        ("coffee_shop", "Coffee & Tea"),
        ("plumbing", None),
        ("", None),
    ],
)
def test_cuisine_words_in_yelps_spelling(word, category):
    assert category_for(word) == category


def test_a_list_of_restaurants_keeps_unfamiliar_cuisines_but_not_other_trades(tmp_path):
    table = "name,category\nA,thai\nB,sushi\nC,pub\nD,Uyghur\nE,\nF,hardware store\n"
    assert sorted(Imported(tmp_path, {"list.csv": table}).named) == list("ABCDE")
