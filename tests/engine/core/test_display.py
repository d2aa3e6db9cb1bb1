import pytest

from engine.core.display import safe_cell


@pytest.mark.parametrize("text", ["=1+1", "+1", "-2+3", "@SUM(A1)", "\t=1", "\r=1", "'Tis Tea"])
def test_text_that_a_spreadsheet_would_act_on_gets_an_apostrophe(text):
    assert safe_cell(text) == "'" + text


@pytest.mark.parametrize("text", ["", "Pho 88", "Fish + Chips", "a=b"])
def test_other_text_is_unchanged(text):
    assert safe_cell(text) == text
