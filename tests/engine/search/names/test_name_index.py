import pytest

from engine.core.places import Place
from engine.reading.names.in_argument import completions

INN = Place("inn", "Стара Чапја", address="1 Oak St", other_names=("Old Heron", "Chapja", "Bakery"))
OTHER = Place("other", "Lantern Wok")


@pytest.mark.parametrize("line", ["Стара Чапја", "stara chapja", "old heron", "chapja"])
def test_any_whole_name_of_a_place_is_certain(town, line):
    named = town.among(OTHER, INN).rate(f"{line} 4")
    assert (named.rows, named.certain) == ((1,), True)


@pytest.mark.parametrize("line", ["heron", "old herron", "old heron restaurant"])
def test_other_names_are_searched_completed_and_offered(town, line):
    searcher = town.among(OTHER, INN)
    assert (searcher.rate(line).rows, searcher.rate(line).certain) == ((1,), False)
    assert searcher.first(line) == {INN.name}
    assert completions(searcher.finder, searcher.asker, line) == [1]


def test_an_unfinished_other_name_is_completed(town):
    searcher = town.among(OTHER, INN)
    assert completions(searcher.finder, searcher.asker, "ol") == [1]


def test_an_other_name_that_only_says_what_it_is_names_nothing(town):
    assert not town.among(OTHER, INN).rate("bakery 4").rows


def test_two_spellings_of_one_place_are_not_two_places(town):
    named = town.among(Place("a", "Cafe Heron", other_names=("Heron Cafe",))).rate("heron cafe 4")
    assert (named.rows, named.certain) == ((0,), True)


@pytest.mark.parametrize("name", ["Old Heron", "Стара Чапја"])
def test_a_place_that_shares_either_name_raises_doubt(town, name):
    searcher = town.among(INN, Place("twin", name, address="2 Elm Rd"))
    named = searcher.rate("old heron 4")
    assert (set(named.rows), named.certain) == ({0, 1}, False)
    assert searcher.rate("old heron oak st 4").certain
