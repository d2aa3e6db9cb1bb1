from contextlib import suppress
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.sources.cells import parse_stars
from engine.sources.cells.dates import day_comes_first, parse_date
from engine.sources.cells.lists import split_list
from engine.sources.cells.values import (
    parse_closed,
    parse_count,
    parse_degrees,
    parse_number,
    parse_position,
)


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
        (parse_stars, "★★★½", 3.5),
        (parse_stars, "⭐️⭐️⭐️⭐️", 4),
        (parse_stars, "3½", 3.5),
        (parse_stars, "4.5 of 5 bubbles", 4.5),
        (parse_count, "1.2K reviews", 1200),
        (parse_count, "(87)", 87),
        (parse_degrees, "88.2° W", -88.2),
        (parse_closed, "Permanently closed", True),
        (parse_closed, "CLOSED_PERMANENTLY", True),
        (parse_closed, "Closed ⋅ Opens 11AM", False),
        (parse_closed, "OPERATIONAL", False),
        (parse_closed, "unknown", None),
    ],
)
def test_numbers_as_people_write_them(parse, cell, value):
    assert parse(cell) == value


@pytest.mark.parametrize(
    ("parse", "cell"),
    [
        (parse_number, "1e999"),
        (parse_count, "2.5"),
        (parse_stars, "7"),
        (parse_stars, "0"),
        (parse_closed, "ask"),
        (parse_stars, "route 4"),
    ],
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
    assert day_comes_first(["01/02/2024", "25/03/2024"]) is True
    assert day_comes_first(["01/02/2024", "03/25/2024"]) is False
    assert day_comes_first(["01/02/2024", "05/05/2024"]) is None
    assert parse_date("01/02/2024", day_first=True).month == 2
    assert parse_date("2024/01/02", day_first=True).month == 1
    with pytest.raises(ValueError, match="day or the month"):
        parse_date("01/02/2024")


@pytest.mark.parametrize(
    ("cell", "year"), [("25/12/99", 1999), ("25/12/71", 1971), ("25/12/09", 2009)]
)
def test_a_year_of_two_digits_is_not_in_the_future(cell, year):
    assert parse_date(cell).year == year


@pytest.mark.parametrize("cell", ["4", "Yes", "Monday", "March 5", "18:30"])
def test_part_of_a_date_is_not_completed_from_today(cell):
    with pytest.raises(ValueError, match="not a date"):
        parse_date(cell)


@pytest.mark.parametrize(
    "cell",
    [
        "Thai; Tapas/Small Plates",
        "Thai / Tapas/Small Plates / unknown",
        "['Thai', 'Tapas/Small Plates']",
        "[u'Thai', u'Tapas/Small Plates', None]",
        "('Thai', 'Tapas/Small Plates')",
        "[Thai, Tapas/Small Plates]",
        "[['Thai', 'thai'], ['Tapas/Small Plates', 'tapas']]",
        "[{'alias': 'thai', 'title': 'Thai'}, {'alias': 't', 'title': 'Tapas/Small Plates'}]",
        '[{"id": 4, "name": "Thai"}, {"id": 9, "name": "Tapas\\/Small Plates"}]',
    ],
)
def test_one_list_in_many_spellings(cell):
    assert split_list(cell) == ("Thai", "Tapas/Small Plates")


@pytest.mark.parametrize("cell", ["[{'alias': 'thai', 'tit", "[{'code': 4}]"])
def test_the_keys_of_an_object_never_pass_for_items(cell):
    with pytest.raises(ValueError, match="list"):
        split_list(cell)


@pytest.mark.parametrize(
    "cell",
    [
        "40.1, -88.2",
        "(40.1 -88.2)",
        "POINT (-88.2 40.1)",
        "[-88.2, 40.1]",
        "{'lng': -88.2, 'lat': 40.1}",
    ],
)
def test_one_position_in_many_spellings(cell):
    assert parse_position(cell) == (40.1, -88.2)


@given(st.text("0123456789.,-+/: eTZamp★½", max_size=22) | st.text(max_size=12))
def test_any_cell_gives_a_value_in_range_or_a_reason(cell):
    with suppress(ValueError):
        assert 1 <= (parse_stars(cell) or 1) <= 5
    with suppress(ValueError):
        assert (parse_count(cell) or 0) >= 0
    with suppress(ValueError):
        moment = parse_date(cell)
        assert moment is None or moment.utcoffset() is not None
