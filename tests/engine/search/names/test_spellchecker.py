import pytest

from engine.core.places import Place


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("pzezria belmonte", "Pizzeria Belmonte"),
        ("pizzeria bleomnte", "Pizzeria Belmonte"),
        ("pizzeria bemlxonte", "Pizzeria Belmonte"),
        ("bleomnte", "Pizzeria Belmonte"),
        ("thai sxrrle", "Thai Sorrel"),
        ("smkoe rnig", "Smoke Ring"),
        ("smkoernig", "Smoke Ring"),
        ("lnaterm wok", "Lantern Wok"),
    ],
)
def test_two_slips_are_offered_and_never_recorded(town, line, name):
    named = town.rate(f"{line} 4")
    assert (town.called(named.rows)[0], named.certain, named.stars) == (name, False, 4)
    assert town.first(line) == {name}


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("support", "Sapporo"),
        ("roof bar", "Rockbar"),
        ("rocky pizza", "Lucky Pizza"),
        ("pho 1995", "Pho 2095"),
    ],
)
def test_real_words_and_numbers_are_not_two_slips(town, line, name):
    assert not town.among(Place("a", name)).rate(f"{line} 4/5").rows


CROWD = [Place(f"r{n}", f"{letter}ow Restaurant") for n, letter in enumerate("bcdfghjlmnprstvwyz")]


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("Tiv Restaurant", "Tiv"),
        ("tiv resteraunt", "Tiv"),
        ("belmnote resturant", "Belmonte Uptown"),
        ("belmonte bar", "Belmonte Uptown"),
        ("restaurant tiv", "Tiv"),
        ("tiv bar and grill", "Tiv"),
        ("thai house restaurant", "Thai House"),
        ("heron restaurant", "Heron Uptown"),
    ],
)
def test_a_generic_word_may_be_added(town, line, name):
    named = town.among(Place("a", name), *CROWD).rate(f"{line} 4")
    assert (named.rows[0], named.certain, named.stars) == (0, False, 4)


@pytest.mark.parametrize("line", ["thai food", "thai house food market", "heron pizza"])
def test_a_generic_word_does_not_stand_in_for_the_rest_of_a_name(town, line):
    assert not town.among(Place("a", "Thai"), Place("b", "Heron Uptown")).rate(line).rows


def test_a_long_word_spelt_by_ear_is_offered(town):
    street = town.among(Place("a", "Nightingale Ashford"), Place("b", "Wirtshaus"))
    for typed, name in (("nitengale", "Nightingale Ashford"), ("wirts howse", "Wirtshaus")):
        named = street.rate(f"{typed} 4")
        assert (street.called(named.rows), named.certain) == ([name], False)
