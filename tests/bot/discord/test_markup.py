import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.discord.markup import inert, length, plain

PIECES = [*"\\*_~`|[]()<>#-+.:/@1 \n\x1b\u202e\ud800🌮a", "everyone", "https://", "<t:1:R>"]
nasty = st.lists(st.sampled_from(PIECES), max_size=60).map("".join)


@pytest.mark.parametrize(
    "text",
    ["!find thai", "/rate Joe’s Café 4.5", "4.4 ★ · $$ · 1.2 km", "!taste @member", "9:00-17:00"],
)
def test_ordinary_text_is_left_alone(text):
    assert inert(text, 100) == text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("**Bold** ||Bar||", r"\*\*Bold\*\* \|\|Bar\|\|"),
        ("a](url) [b", r"a\](url) \[b"),
        ("<@123> <t:0:R>", r"\<@123\> \<t:0:R\>"),
        ("# Grill", r"\# Grill"),
        ("-# Grill", r"\-# Grill"),
        ("  - Grill", r"\- Grill"),
        ("12. Grill", r"12\. Grill"),
        ("Grill\n> quote", r"Grill \> quote"),
        ("@everyone", "@\u200beveryone"),
        ("https://example.com", "https:\u200b//example.com"),
        ("discord.gg/tacos", "discord.\u200bgg/tacos"),
        ("\x1b[31mred\u202e", r"\[31mred"),
    ],
)
def test_markup_is_shown_as_written(text, shown):
    assert inert(text, 100) == shown


@given(nasty, st.integers(1, 80))
def test_any_text_comes_out_short_and_inert(text, limit):
    shown = inert(text, limit)
    assert length(shown) <= limit
    unescaped = re.sub(r"\\[^a-z0-9\s]", "x", shown)
    assert not re.search(r"[\\*_~`|\[\]<>\n\x1b]|://|@everyone|^[#+-]|^\d+\. ", unescaped)


def test_a_website_can_be_copied():
    assert inert("www.example.com/menu", 100) == "www.example.com/menu"


def test_clipping_keeps_an_emoji_whole():
    assert plain("🌮" * 10, 6) == "🌮🌮…"
