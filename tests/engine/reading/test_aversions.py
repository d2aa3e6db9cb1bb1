import pytest


@pytest.mark.parametrize(
    ("line", "heading"),
    [
        ("pizza outside of ashford", "Pizza not in Ashford"),
        ("stay out of brookvale", "Places not in Brookvale"),
        ("thai, brookvale is way too far", "Thai not in Brookvale"),
        ("not driving all the way to brookvale for pizza", "Pizza not in Brookvale"),
        ("mexican, already did casa brava", "Mexican, not “casa brava”"),
        ("pizza, been to belmonte too many times", "Pizza, not “belmonte”"),
        ("she refuses to go to zorro or pizza shack", "Places, not “zorro”, not “pizza shack”"),
        ("sick of zorro and casa brava", "Places, not “zorro”, not “casa brava”"),
        ("thai is too expensive", "Places, $$ or less, not Thai"),
        ("chains are a no for me, mexican", "Mexican, no chains"),
        ("thai yes pizza no", "Thai, not Pizza"),
        ("hate bbq love seafood", "Seafood, not Barbeque"),
        ("not rly feeling indian", "Places, not Indian"),
        ("no animal products", "Places, vegan"),
        ("dont show me closed places", "Places, open now"),
    ],
)
def test_what_is_shunned_is_left_out(town, line, heading):
    assert town.find(line).heading == heading


@pytest.mark.parametrize(
    ("line", "heading"),
    [
        ("pizza not too far from brookvale", "Pizza near Brookvale"),
        ("casa brava is too good", "Casa Brava"),
        ("never not in the mood for mexican", "Mexican"),
        ("he wont shut up about pizza", "Pizza"),
        ("i dont hate the idea of thai", "Thai"),
        ("not fussy, pizza is fine", "Pizza"),
        ("i miss thai food so bad", "Thai"),
        ("cant eat anywhere that isnt halal", "Places, halal"),
    ],
)
def test_what_only_sounds_shunned_is_wanted(town, line, heading):
    assert town.find(line).heading == heading
