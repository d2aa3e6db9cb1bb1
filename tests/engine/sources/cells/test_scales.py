from collections import Counter

import pytest
from hypothesis import given, seed
from hypothesis import strategies as st

from engine.sources.cells.scales import Scale, parse_scale, possible_scales, to_stars


def scales(cells, **options):
    return " ".join(map(str, possible_scales(Counter(cells.split()), **options)))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("4 5 3", "1-5"),
        ("2", "1-5"),
        ("4 0 5 -1", "1-5"),
        ("4 3 45", "1-5"),
        ("4 " * 30 + "7", "1-5"),
        ("9.8 8,4 4.9 2.6", "1-10"),
        ("4 9 7", "1-10"),
        ("88 92 45 9", "1-100"),
        ("4 3 8", "1-10 1-5"),
        ("6 7 5", "1-10 1-5"),
        ("8/10 9/10 4", "1-10 1-5"),
        ("14 16 12", "1-20 1-100"),
        ("12 27 38", "1-50 1-100"),
        ("0.9 0.8 1", "0-1 1-5"),
        ("2 0 1", "0-2 1-5"),
        ("2 1 2 2", "0-2 1-5"),
        ("1 2 3 " * 10, "1-3 1-5"),
    ],
)
def test_a_column_is_on_one_scale_only_where_that_is_plain(cells, expected):
    assert scales(cells) == expected


def test_an_average_of_zero_is_no_sign_of_a_scale():
    assert scales("0 2.5 3", averages=True) == "1-5"


@pytest.mark.parametrize(
    ("text", "scale"),
    [
        ("Rating (0-2)", Scale(0, 2)),
        ("Score /10", Scale(1, 10)),
        ("rating_out_of_10", Scale(1, 10)),
        ("Score %", Scale(1, 100)),
        ("20", Scale(1, 20)),
        ("Rating 2021-22", None),
        ("Rating (2024)", None),
        ("Rating 2", None),
    ],
)
def test_a_heading_may_state_its_scale(text, scale):
    assert parse_scale(text) == scale


@seed(0)
@given(st.lists(st.integers(1, 10), min_size=1), st.randoms(use_true_random=False))
def test_marks_out_of_ten_never_pass_for_stars_in_any_order(marks, random):
    cells = [str(mark) for mark in [*marks, *[8] * (len(marks) // 10 + 1)]]
    found = possible_scales(Counter(cells))
    random.shuffle(cells)
    assert found[0] == Scale(1, 10)
    assert possible_scales(Counter(cells)) == found


@seed(0)
@given(st.integers(0, 1), st.integers(2, 100))
def test_every_scale_rises_from_one_star_to_five(low, top):
    stars = [to_stars(str(score), Scale(low, top)) for score in range(low, top + 1)]
    assert stars == sorted(stars)
    assert (stars[0], stars[-1]) == (1, 5)
    assert to_stars("-1", Scale(low, top)) is None
    with pytest.raises(ValueError, match="is not a score from"):
        to_stars(str(top + 1), Scale(low, top))
