import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.discord.addressee import Addressed, hear

BOT, ITS_ROLE = 1, 2


@pytest.mark.parametrize(
    ("content", "direct", "said"),
    [
        ("!find thai", False, Addressed("find thai", False, ())),
        ("!  Rate Joe’s", False, Addressed("Rate Joe’s", False, ())),
        ("<@1> thai food", False, Addressed("thai food", True, (), False)),
        ("<@!1>, !find thai", False, Addressed("find thai", True, ())),
        ("<@&2> help", False, Addressed("help", True, (), False)),
        ("<@1>", False, Addressed("", True, (), False)),
        ("<@1> taste <@1> <@8> <@7>", False, Addressed("taste", True, (8, 7), False)),
        ("thai food", True, Addressed("thai food", True, (), False)),
        ("!find thai", True, Addressed("find thai", True, ())),
        ("/find thai", True, Addressed("find thai", True, ())),
        ("/find thai", False, None),
        ("anyone for thai?", False, None),
        ("<@7> !find thai", False, None),
        ("ask <@1> about it", False, None),
    ],
)
def test_what_the_bot_hears(content, direct, said):
    assert hear(content, "!", [BOT, ITS_ROLE], direct) == said


def test_a_word_as_the_prefix_ignores_the_capital_that_a_phone_adds():
    assert hear("Fc find thai", "fc", [BOT], False).line == "find thai"


@given(st.lists(st.sampled_from(["<@1>", "<@!7>", "<@", ">", "!", " ", "\n", "9" * 30, "é"])))
def test_a_direct_message_is_always_heard_and_never_names_the_bot(pieces):
    said = hear("".join(pieces), "!", [BOT], True)
    assert said.addressed
    assert BOT not in said.mentions
    assert "<@!7>" not in said.line
