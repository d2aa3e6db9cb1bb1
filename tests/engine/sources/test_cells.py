from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.errors import ForkcastError
from engine.sources.cells import day_comes_first, parse_count, parse_date, parse_number, parse_stars


@pytest.mark.parametrize(
    ("parse", "cell", "value"),
    [
        (parse_number, "40,125", 40.125),
        (parse_number, "−88.2°", -88.2),
        (parse_number, "4.01E+01", 40.1),
        (parse_number, "N/A", None),
        (parse_count, "1,204", 1204),
        (parse_count, "1.204", 1204),
        (parse_count, "1\u202f204", 1204),
        (parse_count, "18.0", 18),
        (parse_stars, "4,5", 4.5),
        (parse_stars, "9/10", 4.5),
        (parse_stars, "3 stars", 3),
        (parse_stars, "★★☆☆☆", 2),
        (parse_stars, " ", None),
    ],
)
def test_numbers_as_people_write_them(parse, cell, value):
    assert parse(cell) == value


@pytest.mark.parametrize(
    ("parse", "cell"),
    [(parse_number, "1e999"), (parse_count, "2.5"), (parse_stars, "7"), (parse_stars, "route 4")],
)
def test_a_cell_that_cannot_be_read_is_quoted_in_the_reason(parse, cell):
    with pytest.raises(ValueError, match=f'"{cell}" is not'):
        parse(cell)


@pytest.mark.parametrize(
    "cell",
    [
        "2024-03-25 18:30:00",
        "2024-03-25T20:30:00+02:00",
        "2024/3/25 18:30",
        "25.03.2024 18:30",
        "3/25/24 6:30 PM",
        "25 March 2024 18:30",
        "Mar 25, 2024, 6:30 pm",
        "45376,7708333333",
        "1711391400",
    ],
)
def test_one_moment_in_many_spellings(cell):
    assert parse_date(cell) == datetime(2024, 3, 25, 18, 30, tzinfo=UTC)


def test_a_column_settles_whether_the_day_comes_first():
    assert day_comes_first("a.csv", [(2, "01/02/2024"), (3, "25/03/2024")])
    assert not day_comes_first("a.csv", [(2, "01/02/2024"), (3, "03/25/2024")])
    with pytest.raises(ForkcastError, match=r'line 2: "01/02/2024".*year-month-day'):
        day_comes_first("a.csv", [(2, "01/02/2024"), (3, "05/05/2024")])


@given(st.text("0123456789.,-+/: eTZamp★½", max_size=22) | st.text(max_size=12))
def test_any_cell_gives_a_value_in_range_or_a_reason(cell):
    with suppress(ValueError):
        assert 1 <= (parse_stars(cell) or 1) <= 5
    with suppress(ValueError):
        assert (parse_count(cell) or 0) >= 0
    with suppress(ValueError):
        moment = parse_date(cell)
        assert moment is None or moment.utcoffset() is not None
