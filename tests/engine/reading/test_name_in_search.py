import pytest


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("inkwell cafe", "Inkwell Café"),
        ("Marco’s Pizza", "Marco's Pizza"),
        ("belmonte", "Pizzeria Belmonte"),
        ("belmonte pizzeria", "Pizzeria Belmonte"),
        ("pizzeria belmnote", "Pizzeria Belmonte"),
        ("daraosheas", "Dara O'Shea's Oyster House"),
        ("金龙饺子馆", "金龙饺子馆"),
        ("金龙", "金龙饺子馆"),
        ("gull and anchor", "Gull & Anchor"),
        ("zorro all branches", "Zorro Mexican Grill"),
        ("id:Id5", "Thai Sorrel"),
        # Names made of words that mean something else.
        ("pizza shack", "Pizza Shack"),
        ("piza shack", "Pizza Shack"),
        ("pizza shack open late", "Pizza Shack"),
        ("thai sorrel", "Thai Sorrel"),
        ("cheap eats cafe", "Cheap Eats Cafe"),
        ("cheap eats cafe in ashford", "Cheap Eats Cafe"),
        ("open larder", "Open Larder"),
        ("in-n-over", "In-N-Over Burger"),
        ("in n over in ashford", "In-N-Over Burger"),
        ("marcos pizza never again", "Marco's Pizza"),
        ("thai gardns cafe never again", "Thai Gardens Cafe"),
        ("cheap eats cafe bar", "Cheap Eats Cafe"),
    ],
)
def test_the_named_place_is_alone_in_the_first_tier(town, line, name):
    assert town.first(line) == {name}
    assert name in town.called(town.find(line).named)


@pytest.mark.parametrize("line", ["xyzzy", "golden pagoda", "belmonte plumbing", "id:id5", "🦖"])
def test_the_least_bad_name_is_no_match(town, line):
    found = town.strict.find(line)
    assert not len(found.rows)
    assert found.notes


def test_a_closed_place_is_found_by_name_only(town):
    assert town.names("copper kettle") == {"The Copper Kettle"}
    assert town.names("diners") == {"Cheap Eats Cafe"}


def test_filters_apply_to_a_name(town):
    assert len(town.find("zorro").rows) == 3
    assert len(town.find("zorro in brookvale").rows) == 1


def test_a_generic_word_may_follow_a_name_of_ordinary_words(town):
    assert town.first("cheap eats cafe bar") == {"Cheap Eats Cafe"}
