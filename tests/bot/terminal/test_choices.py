import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core.replies import Action, Menu, Reply
from bot.terminal.choices import Picked, number_choices, pick
from engine.core.errors import ForkcastError

UNDO = (Action("Undo", "undo"),)
BRANCHES = Menu("Which?", (Action("North", "north"), Action("South", "south")))
DIETS = Menu("Diet", (Action("Vegan", "vegan", "chosen"), Action("Halal", "halal")), code="diet")


def stars(place, scores=range(1, 6)):
    return tuple(Action(f"{score} ★", f"{place} {score}") for score in scores)


def choose(line, *controls):
    return pick(number_choices(Reply("", controls=controls)), line)


def test_choices_are_numbered_in_order():
    assert choose("2", BRANCHES, UNDO) == Picked("south")
    assert choose("3", BRANCHES, UNDO) == Picked("undo")


def test_a_star_buttons_number_is_its_score_wherever_it_stands():
    assert choose("4", UNDO, BRANCHES, stars("yayoi")) == Picked("yayoi 4")
    assert choose("6", UNDO, BRANCHES, stars("yayoi")) == Picked("undo")
    assert choose("5", stars("yayoi", [5, 3, 1])) == Picked("yayoi 5")


def test_beside_several_rows_of_stars_a_bare_score_picks_nothing():
    controls = (stars("yayoi"), stars("pier"), UNDO)

    assert choose("24", *controls) == Picked("pier 4")
    with pytest.raises(ForkcastError, match="no choice 4"):
        choose("4", *controls)


def test_a_menu_can_take_several_numbers_or_none():
    assert choose("2, 1 2", DIETS) == Picked("diet", ("halal", "vegan"))
    assert choose("3", DIETS) == Picked("diet", ())


def test_other_choices_are_picked_one_at_a_time():
    with pytest.raises(ForkcastError, match="one number"):
        choose("1 2", BRANCHES)
    with pytest.raises(ForkcastError, match="one number"):
        choose("1 4", DIETS, UNDO)


@pytest.mark.parametrize("line", ["00310", "pho 88", "", "44.6, -95.3", "²"])
def test_other_lines_are_messages(line):
    assert choose(line, BRANCHES) is None


@given(
    st.lists(st.sampled_from([UNDO, BRANCHES, DIETS, stars("a"), stars("b") + UNDO]), max_size=5)
)
def test_no_number_is_offered_twice(controls):
    rows = number_choices(Reply("", controls=tuple(controls)))
    numbers = [number for row in rows for number in row.numbered]

    assert len(numbers) == len(set(numbers))


@given(st.text("0123456789 ,.-x"))
def test_a_line_presses_only_what_was_offered(line):
    try:
        press = choose(line, BRANCHES, DIETS)
    except ForkcastError as error:
        assert "number" in str(error)
    else:
        assert press is None or press.code in ("north", "south", "diet")
