from dataclasses import replace

import discord
import pytest
from discord.http import handle_message_parameters
from hypothesis import given
from hypothesis import strategies as st

from bot.core.replies import MAX_CODE, Action, Attachment, Listing, Menu, Poll, Reply, Section
from bot.discord import slash
from bot.discord.components import Press, read_press
from bot.discord.renderer import render
from tests.loopback import limits

EVERYTHING = discord.Permissions.all()
TEXT_ONLY = discord.Permissions(send_messages=True)
ASKER = 2**64 - 1
PALOMA = Listing("p1", "Casa Paloma", 4.4, 4.0, "you 4.4 ★ · Yelp 4.0 (511)", 1, ("Like Norte",))


def sent(reply, allowed=EVERYTHING, in_panel=False):
    parts = render(reply, ASKER, allowed, in_panel).to_send()
    parts.pop("files", None)
    mentions = discord.AllowedMentions.none()
    return handle_message_parameters(allowed_mentions=mentions, **parts).payload


def test_a_list_has_three_short_lines_a_place():
    [embed] = sent(Reply("Mexican", ("From 7 ratings",), (PALOMA,), footer="Data of 2022"))[
        "embeds"
    ]
    assert (embed["title"], embed["footer"]["text"]) == ("Mexican", "Data of 2022")
    assert embed["description"].splitlines() == [
        "From 7 ratings",
        "",
        "**1 · Casa Paloma**",
        "you 4.4 ★ · Yelp 4.0 (511)",
        "-# Like Norte",
    ]


def test_each_listed_place_has_its_own_button_unless_embeds_are_denied():
    menu = Menu("Open", (Action("Casa Paloma", "rate 1"), Action("Norte", "rate 2")), beside="Open")
    places = (replace(PALOMA, name="Card"), PALOMA, replace(PALOMA, name="Norte", number=2))
    reply = Reply("Mexican", places=places, controls=(menu,))
    parts = limits.parts_of(sent(reply)["components"])
    beside = {
        read_press(part["accessory"]["custom_id"], []).code: part["components"][0]["content"][:12]
        for part in parts
        if part["type"] == limits.SECTION
    }
    assert beside == {"rate 1": "**1 · Casa P", "rate 2": "**2 · Norte*"}
    assert "Norte" in sent(reply, TEXT_ONLY)["content"]


def test_a_card_names_its_place_once_and_keeps_its_link_whole():
    card = replace(PALOMA, number=None, link="https://maps.example/?q=Casa (Sur)%26")
    [embed] = sent(Reply("Casa Paloma", places=(card,)))["embeds"]
    assert "Paloma" not in embed["description"]
    assert "[Map](https://maps.example/?q=Casa%20%28Sur%29%26)" in embed["description"]


@pytest.mark.parametrize("allowed", [EVERYTHING, TEXT_ONLY])
def test_long_text_does_not_crowd_out_any_place(allowed):
    places = [
        replace(PALOMA, number=number, name="*" * 5000, lines=("_" * 5000,)) for number in range(5)
    ]
    assert str(sent(Reply("Found", ("x" * 5000,), tuple(places)), allowed)).count("you 4.4 ★") == 5


@pytest.mark.parametrize("allowed", [EVERYTHING, TEXT_ONLY])
def test_a_long_refusal_keeps_its_remedy(allowed):
    assert "Try again." in str(sent(Reply("No. " * 100 + "Try again.", problem=True), allowed))


def test_a_chart_is_shown_in_place():
    rendered = render(Reply("Taste", attachments=(Attachment("taste.png", b"png"),)), 1, EVERYTHING)
    assert rendered.embeds[0].image.url == "attachment://taste.png"
    assert [file.filename for file in rendered.files] == ["taste.png"]


def test_without_permissions_everything_becomes_text():
    reply = Reply(
        "Dinner",
        places=(PALOMA,),
        footer="Data of 2022",
        attachments=(Attachment("taste.png", b"png"),),
        poll=Poll("Where?", ("Casa Paloma", "Norte")),
    )
    parts = render(reply, 1, TEXT_ONLY).to_send()
    assert list(parts) == ["content"]
    for expected in ("**Dinner**", "you 4.4", "may not attach taste.png", "Norte", "of 2022"):
        assert expected in parts["content"]


def test_a_file_too_large_for_discord_is_named_and_left_out():
    reply = Reply("Export", attachments=(Attachment("all.csv", bytes(10 * 2**20 + 1)),))
    rendered = render(reply, 1, EVERYTHING)
    assert not rendered.files
    assert "all.csv is over" in rendered.embeds[0].description


def test_a_press_gives_back_the_asker_and_the_code():
    code = "rate:é 4:" + "x" * (MAX_CODE - 9)
    choices = (Action("Thai", "thai:1", "chosen"), Action("Pizza", "pizza"))
    controls = ((Action("4 ★", code),), Menu("Which?", choices), Menu("Liked", choices, "like"))
    button, one, several = (
        row["components"][0] for row in sent(Reply("?", controls=controls))["components"]
    )
    values = [option["value"] for option in several["options"]]
    assert read_press(button["custom_id"], []) == Press(ASKER, code)
    assert read_press(one["custom_id"], values[:1]) == Press(ASKER, "thai:1")
    assert read_press(several["custom_id"], values) == Press(ASKER, "like", ("thai:1", "pizza"))
    assert read_press(several["custom_id"], []) == Press(ASKER, "like")
    assert [option["default"] for option in several["options"]] == [True, False]
    assert read_press("another bot's button", []) is None


def test_suggestions_are_clipped_but_their_values_never_are():
    suggestions = [("x", "id:" + "9" * 100), *(("🌮" * 99, f"id:{n}") for n in range(40))]
    choices = [choice.to_dict() for choice in slash.choices(suggestions)]
    assert not limits.choice_faults(choices)
    assert [choice["value"] for choice in choices] == [f"id:{n}" for n in range(25)]


def tuples(of, most, least=0):
    sizes = st.sampled_from([least, 2, most])
    return st.builds(lambda item, size: (item,) * size, of, sizes)


texts = st.builds(
    str.__mul__,
    st.sampled_from(["a", "*", "🌮", " ", "\n", "\ud800"]),
    st.sampled_from([0, 1, 90, 1100]),
)
actions = st.builds(Action, texts, st.just("c" * MAX_CODE), st.just("chosen"), texts)
menus = st.builds(Menu, texts, tuples(actions, 30), st.sampled_from(["", "c" * MAX_CODE]))
listings = st.builds(
    Listing,
    name=texts,
    figures=texts,
    number=st.none() | st.just(1),
    lines=tuples(texts, 4),
    link=texts,
)
replies = st.builds(
    Reply,
    title=texts.map("Title".__add__),
    notes=tuples(texts, 10),
    places=tuples(listings, 12),
    sections=tuples(st.builds(Section, texts, tuples(texts, 8)), 4),
    footer=texts,
    controls=tuples(menus | tuples(actions, 7), 7),
    poll=st.none() | st.builds(Poll, texts.map("?".__add__), tuples(texts, 12, 1), st.integers()),
)


@given(replies, st.sampled_from([EVERYTHING, TEXT_ONLY]))
def test_any_reply_is_within_every_limit(reply, allowed):
    assert not limits.message_faults(sent(reply, allowed))


@given(replies, st.integers(0, 12))
def test_any_list_is_within_the_limits_of_components_v2(reply, count):
    places = reply.places[:count]
    choices = tuple(Action(place.name, "c" * MAX_CODE) for place in places)
    controls = (Menu("Open", choices, beside="Open"), *reply.controls)
    listed = replace(reply, places=places, controls=controls, poll=None)
    assert not limits.message_faults(sent(listed, in_panel=True))
