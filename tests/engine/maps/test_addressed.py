import numpy as np
import pytest

from engine.core.places import Place
from engine.maps.addressed import short_street, traced_streets


def traced(*doors):
    """Each door is an address and its position, in pixels of 10 m."""
    places = [Place(str(n), "Cafe", address=address) for n, (address, _, _) in enumerate(doors)]
    found = traced_streets(places, np.array([door[1:] for door in doors], dtype=float), 0.01)
    return [(name, sorted(ends.round().tolist())) for name, ends in found]


def test_doors_in_a_row_trace_a_street_however_it_is_spelt():
    doors = [("1 West Oak Street", 0, 9), ("5 W. Oak St, Ste 2", 40, 9), ("9 W Oak St", 80, 9)]
    assert traced(*doors, ("2 Elm St", 7, 70)) == [("W Oak St", [[0, 9], [80, 9]])]


def test_a_street_is_not_drawn_across_a_long_gap_or_through_scattered_doors():
    apart = traced(*(("1 Oak St", x, 0) for x in (0, 10, 20, 200, 210, 220)))
    assert [ends for _, ends in apart] == [[[0, 0], [20, 0]], [[200, 0], [220, 0]]]
    assert not traced(*(("1 Oak St", x, y) for x in (0, 40) for y in (0, 30)))


@pytest.mark.parametrize("name", ["North Road", "Avenue Road", "Rua Formosa", ""])
def test_a_word_that_is_the_streets_own_name_is_kept(name):
    assert short_street(name) == name.replace("Road", "Rd")
