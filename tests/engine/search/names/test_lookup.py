import pytest

from engine.core.catalogue import View
from engine.core.errors import ForkcastError


@pytest.mark.parametrize(
    ("line", "name"),
    [
        ("INKWELL CAFE", "Inkwell Café"),
        ("cafe inkwell", "Inkwell Café"),
        ("the inkwellcafe", "Inkwell Café"),
        ("marcos pizza", "Marco's Pizza"),
        ("copper kettle", "The Copper Kettle"),
        ("pizzeria belmnote", "Pizzeria Belmonte"),
        ("pizzaria belmonte", "Pizzeria Belmonte"),
        ("id:Id5", "Thai Sorrel"),
    ],
)
def test_certain(town, line, name):
    named = town.rate(f"{line} 4")
    assert (town.called(named.rows)[0], named.certain, named.stars) == (name, True, 4)


@pytest.mark.parametrize(
    "line",
    [
        "thai garden",
        "thai gardens",
        "marios pizza",
        "marco pizza",
        "pizzeria belmonti",
        "belmonte",
        "casa brava cantina",
        "dara osheas oyster horse",
        "thai mill",
        "id:id5",
    ],
)
def test_what_could_be_another_place_is_not_certain(town, line):
    assert not town.rate(f"{line} 4").certain


def test_a_chain_needs_its_branch(town):
    assert len(town.rate("zorro 4").rows) == 3
    assert not town.rate("zorro mexican grill 4").certain
    assert not town.rate("zorro ashford 4").certain
    for line, address in [
        ("zorro mill ave 4", "20 S Mill Avenue"),
        ("zorro on oak 4", "31 Oak St"),
        ("zorro mexican grill in brookvale 4", "5 Elm Rd"),
        ("zorro 44002 4/5", "5 Elm Rd"),
    ]:
        named = town.rate(line)
        assert (town.asker.view.place(named.rows[0]).address, named.certain) == (address, True)


def test_a_branch_that_is_not_there_keeps_the_score_for_the_pick(town):
    named = town.rate("zorro quay st 4")
    assert (len(named.rows), named.certain, named.stars) == (3, False, 4)


def test_the_only_branch_still_open_is_certain(town):
    *closed, still_open = town.rate("zorro").rows
    server = town.but(view=View(town.asker.view.catalogue, closed=frozenset(closed)))
    named = server.rate("zorro mexican grill 4")
    assert (named.rows[0], named.certain) == (still_open, True)


@pytest.mark.parametrize(
    ("line", "name", "stars"),
    [
        ("Pho 77", "Pho 77", None),
        ("Pho 77 4", "Pho 77", 4),
        ("lantern wok 2", "Lantern Wok 2", None),
        ("lantren wok 2", "Lantern Wok 2", None),
        ("lantern wok 2 2", "Lantern Wok 2", 2),
        ("lantern wok 3", "Lantern Wok", 3),
        ("lantern wok 2/5", "Lantern Wok", 2),
    ],
)
def test_a_number_is_part_of_the_name_before_it_is_a_score(town, line, name, stars):
    named = town.rate(line)
    assert (town.called(named.rows)[0], named.stars) == (name, stars)


@pytest.mark.parametrize("score", ["7", "0", "45", "6/5"])
def test_a_score_out_of_range_is_refused(town, score):
    with pytest.raises(ForkcastError, match="1 to 5"):
        town.rate(f"casa brava {score}")
