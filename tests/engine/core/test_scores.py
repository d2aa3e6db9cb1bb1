import pytest
from hypothesis import given
from hypothesis import strategies as st

from engine.core.errors import ForkcastError
from engine.core.scores import parse_score


@pytest.mark.parametrize(
    ("stars", "spellings"),
    [
        (4, ["4", "4/5", "8/10", "4 stars", "4*", "four stars", "4 out of 5", "⭐⭐⭐⭐", "★★★★☆"]),
        (4.5, ["4.5", "4,5", "9/10", "4½"]),
        (1, ["1", "1 star", "1/10", "⭐\ufe0f"]),
        (None, ["", "tasty", "four", "nan", "pho 4"]),
    ],
)
def test_spellings(stars, spellings):
    assert [parse_score(text) for text in spellings] == [stars] * len(spellings)


@pytest.mark.parametrize("text", ["0", "-1", "5.5", "11/10", "4/7", "4/0", "⭐" * 6, "⭐" * 60])
def test_out_of_range_is_refused(text):
    with pytest.raises(ForkcastError, match="1 to 5"):
        parse_score(text)


@given(st.text() | st.text("0123456789./,-½⭐★ stars٣"))
def test_any_text_is_a_score_in_range_or_none_or_refused(text):
    try:
        stars = parse_score(text)
    except ForkcastError:
        return
    assert stars is None or 1 <= stars <= 5
