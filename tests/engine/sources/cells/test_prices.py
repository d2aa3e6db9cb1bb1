from contextlib import suppress

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from engine.sources.cells.prices import PriceColumn


def levels(*cells, heading="price"):
    column = PriceColumn(heading, cells)
    return [column.level(cell) for cell in cells]


@pytest.mark.parametrize(
    "cells",
    [
        ("1", "2.0", "3", "4"),
        ("₺", "฿฿", "R$R$R$", "£ £ £ £"),
        ("cheap", "Mid-range", "Expensive", "very expensive"),
        ("PRICE_LEVEL_INEXPENSIVE", "PRICE_LEVEL_MODERATE", "high", "PRICE_LEVEL_VERY_EXPENSIVE"),
        ("$-$$", "$$ - $$$", "€€€ to €€€€", "$$$$"),
        ("Under $10", "$11–30", "$31-$60", "Over $60"),
        ("8,50 €", "25 EUR", "£45 pp", "$100+"),
        ("₹300", "₹700", "₹1,500", "₹4,000", "₹650", "₹600"),
    ],
)
def test_the_four_levels_in_many_spellings(cells):
    assert levels(*cells)[:4] == [1, 2, 3, 4]


def test_a_bill_for_two_is_shared():
    assert levels("50", heading="Cost for two (USD)") == levels("$50 for 2") == [2]


@pytest.mark.parametrize("cell", ["ask", "$$ - soup", "7", "12 Elm St"])
def test_what_is_no_price_is_not_guessed(cell):
    with pytest.raises(ValueError, match="is not a price"):
        levels("1", "2", "2", cell)


@seed(0)
@given(
    st.lists(st.integers(6, 90_000), min_size=1), st.sampled_from(["${:,}", "{} kr", "₩{}", "{}"])
)
def test_a_dearer_place_never_gets_a_lower_level(amounts, form):
    found = levels(*(form.format(amount) for amount in sorted(amounts)))
    assert found == sorted(found)
    assert set(found) <= {1, 2, 3, 4}


@seed(0)
@given(st.lists(st.text("0123456789$€.,-+ to", max_size=9) | st.text(max_size=5), max_size=4))
def test_any_cell_gives_a_level_or_a_reason(cells):
    column = PriceColumn("price", cells)
    for cell in cells:
        with suppress(ValueError):
            assert column.level(cell) in (None, 1, 2, 3, 4)
