"""Several things, and several places, in one message."""

import pytest

from tests.talking import actions, ids, names, words

THREE = ["casa-paloma", "pho-88", "yayoi"]


@pytest.mark.parametrize(
    ("lines", "answers"),
    [
        (["is yayoi open sunday and do they have a patio"], ["Sunday 10 am–8 pm", "no outdoor"]),
        (["wheres yayoi? how much is it"], ["664 Main St", "Yayoi is $$"]),
        (["address, phone number and price range of yayoi"], ["664 Main", "phone", "Yayoi is $$"]),
        (["yayoi", "thanks! what kind of food is it, and whats the address"], ["Sushi", "664"]),
        (["yayoi", "gimme their hours n phone number"], ["Yayoi is open", "phone number"]),
    ],
)
async def test_every_question_about_a_place_is_answered(ana, lines, answers):
    reply = await ana.chat(*lines)
    said = " ".join([reply.title, *reply.notes])
    assert ids(reply) == ["yayoi"]
    assert [answer for answer in answers if answer not in said] == []


@pytest.mark.parametrize(
    "line",
    [
        "cheap thai, and whats the address and phone",
        "i need the phone number and address of a cheap thai place",
        "cheap thai please. where is it? can i have the number",
    ],
)
async def test_a_search_answers_for_its_first_place(ana, bo, line):
    reply, direct = await ana.chat(line), await bo.say("find cheap thai")
    assert (reply.title, ids(reply)) == (direct.title, ids(direct))
    notes, first = " ".join(reply.notes), names(reply)[0]
    assert f"{first} is at " in notes
    assert f"phone number for {first}" in notes


async def test_an_offer_and_a_question_are_both_taken_up(ana):
    reply = await ana.chat("yayoi", "save it and is it open on sunday")
    assert "Sunday 10 am–8 pm" in words(reply)
    assert "Yayoi" not in words(await ana.say("want"))
    await ana.chat("yayoi", "save it and is it open on sunday", "yes")
    assert "Yayoi" in words(await ana.say("want"))


@pytest.mark.parametrize(
    "line",
    [
        "are yayoi, pho 88 and casa paloma open on sunday",
        "whats the address of yayoi, pho 88 and casa paloma",
        "yayoi or pho 88 or casa paloma",
        "compare yayoi, pho 88 and casa paloma",
        "add yayoi, pho 88 and casa paloma to my list",
    ],
)
async def test_any_number_of_places_can_be_named(ana, line):
    assert sorted(ids(await ana.chat(line))) == THREE


async def test_a_name_that_is_not_known_is_not_dropped_in_silence(ana):
    reply = await ana.chat("are yayoi, zorblax and pho 88 open on sunday")
    assert ids(reply) == ["yayoi", "pho-88"]
    assert "“zorblax”" in words(reply)


@pytest.mark.parametrize(
    ("line", "rows"),
    [
        ("are the first two open on sunday", [0, 1]),
        ("how much are the last three", [2, 3, 4]),
        ("do 2 and 4 have a patio", [1, 3]),
        ("compare the top two", [0, 1]),
        ("save all five", [0, 1, 2, 3, 4]),
        ("which of those is open latest", [0, 1, 2, 3, 4]),
        ("3 pls", [2]),
    ],
)
async def test_words_point_at_several_rows(ana, line, rows):
    listed, reply = ids(await ana.chat("mexican")), await ana.chat(line)
    shown = ids(reply) if len(rows) > 1 else ids(reply)[:1]
    assert sorted(shown) == sorted(listed[row] for row in rows)
    assert reply.recorded is None


@pytest.mark.parametrize(
    "line", ["anything but the first two", "not 1 or 2", "cheaper, and not the top two"]
)
async def test_several_rows_are_ruled_out(ana, line):
    listed, reply = ids(await ana.chat("mexican")), await ana.chat(line)
    assert reply.title.startswith("Mexican")
    assert ids(reply)
    assert set(listed[:2]).isdisjoint(ids(reply))


async def test_places_that_were_compared_are_what_follows_is_about(ana):
    await ana.chat("thai", "yayoi or pho 88")
    for line in ("are they open on sunday", "which one is better for kids", "how much are they"):
        assert sorted(ids(await ana.chat(line))) == THREE[1:], line
    assert sorted(ids(await ana.chat("which is cheaper", "what about casa paloma"))) == THREE


@pytest.mark.parametrize(
    ("lines", "refusal", "place"),
    [
        (["book me a table at yayoi for 6 at 7"], "bookings", ["yayoi"]),
        (["yayoi", "can you make a reservation for two"], "bookings", ["yayoi"]),
        (["yayoi", "order me the omakase"], "order", ["yayoi"]),
        (["yayoi", "call them"], "call", ["yayoi"]),
        (["yayoi", "get me an uber there"], "664 Main St", ["yayoi"]),
        (["yayoi", "remind me tomorrow at 9"], "reminders", []),
        (["plan my weekend"], "plan", []),
        (["book a table"], "bookings", []),
    ],
)
async def test_what_we_cannot_do_is_said_in_a_line(ana, lines, refusal, place):
    reply = await ana.chat(*lines)
    assert reply.title.startswith("I cannot ")
    assert (refusal in reply.title, ids(reply)) == (True, place)


@pytest.mark.parametrize(
    "line",
    ["does yayoi take reservations", "what should i order at yayoi", "remind me to try yayoi"],
)
async def test_a_question_is_no_errand(ana, line):
    reply = await ana.chat(line)
    assert (ids(reply), "I cannot" in words(reply)) == (["yayoi"], False)


async def test_a_booking_with_a_search_gets_both(ana):
    reply = await ana.chat("book us a table somewhere thai")
    assert reply.title.startswith("Thai")
    assert reply.notes[0].startswith("I cannot make or change bookings")


async def test_a_part_never_presses_a_button(ana):
    await ana.do("rate yayoi 4")
    reply = await ana.chat("yayoi", "undo, and is it open on sunday")
    assert not any(action.role == "undo" for action in actions(reply))
    assert "Yayoi" in words(await ana.say("ratings"))
