import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.commands.registry import COMMANDS, STEPS
from bot.core.arguments import from_code, from_options, to_code
from engine.core.errors import ForkcastError
from engine.reading.searches import Search

TEXTS = st.text('a {"%20é', max_size=8)
SEARCHES = st.builds(Search, TEXTS, st.just("") | TEXTS, st.none() | st.integers(1, 4))


async def handler(context, page: int, stars: float, agreed: bool, place: str, search: Search):
    raise NotImplementedError


@given(st.integers(), st.floats(1, 5), st.booleans(), TEXTS.filter(bool), SEARCHES)
def test_a_button_gives_back_the_values_that_it_was_made_with(page, stars, agreed, place, search):
    values = (page, stars, agreed, place, search)
    text = to_code("step", *values).partition(" ")[2]
    assert tuple(from_code(handler, text, ()).values()) == values


def test_a_code_that_does_not_fit_has_expired():
    for text in ("five", ""):
        with pytest.raises(ForkcastError, match="expired"):
            from_code(STEPS["undo"].handler, text, ())


@pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.name)
def test_every_option_and_choice_reaches_its_handler(command):
    seen = [from_options(command, {})]
    for option in command.options:
        if option.kind in ("text", "place"):
            for label in option.choices or ["some text"]:
                arguments = from_options(command, {option.name: label})
                assert arguments not in seen
                seen.append(arguments)
