import pytest

from tests.talking import ids, words


@pytest.mark.parametrize(
    ("lines", "answer"),
    [
        (["is yayoi open sunday"], "Sunday 10 am–8 pm"),
        (["waht time does yayoi close on fridays"], "Friday 10 am–1 am"),
        (["is yayoi open monday at 10pm"], "No, Yayoi is not open Monday at 10 pm"),
        (["is yayoi open sunday this weekend"], "Sunday 10 am–8 pm"),
        (["is yayoi open rn"], "Yayoi is open now, until 9 pm"),
        (["is yayoi open sunday", "and tmrw?"], "Wednesday 10 am–9 pm"),
        (["wheres yayio"], "664 Main St"),
        (["yayoi", "how much is it"], "$$"),
        (["tell me about yayoi", "do they have a patio"], "No, Yayoi has no outdoor seating"),
        (["is yayoi kosher"], "Not known"),
        (["whats the phone number for yayoi"], "Not known"),
        (["what should i get at yayoi"], "tempura"),
        (["what do people say about yayoi"], "praised for"),
        (["would i like yayoi"], "I expect you to give Yayoi"),
        (["is pho 88 open sunday", "what about yayoi"], "Sunday 10 am–8 pm"),
    ],
)
async def test_the_first_line_answers(ana, lines, answer):
    reply = await ana.chat(*lines)
    assert answer in reply.title
    assert ids(reply)[0] == "yayoi"


async def test_an_unknown_name_is_not_taken_for_the_place_just_shown(ana):
    reply = await ana.chat("tell me about yayoi", "is zorblax open sunday")
    assert "zorblax" in reply.title
    assert not reply.places


async def test_a_comparison_puts_the_better_place_first(ana):
    await ana.do("rate yayoi 1")
    reply = await ana.chat("yayoi or pho 88?")
    assert ids(reply) == ["pho-88", "yayoi"]
    assert reply.title.startswith("Pho 88 suits you")
    assert (await ana.chat("which is cheaper")).title == "Pho 88 is cheaper: $ against $$"


async def test_a_channel_learns_neither_a_rating_nor_a_distance(ana):
    await ana.do("rate yayoi 2.5", "home alder falls")
    assert "from your home" in (await ana.chat("how far is yayoi")).title
    assert "You gave" in (await ana.chat("would i like yayoi")).title
    for line in ("how far is yayoi", "would i like yayoi", "which is closer, yayoi or pho 88"):
        said = words(await ana.in_server().chat(line))
        assert "2.5 ★ against" not in said and "gave" not in said and " km" not in said


async def test_a_chain_offers_its_other_branches(ana):
    reply = await ana.chat("when does burrito barn close")
    other = await ana.press(reply, "Burrito Barn")
    assert ids(other) != ids(reply)
    assert "today:" in other.title


@pytest.mark.parametrize(
    "line", ["thanks so much!", "heyyy", "lol", "you suck", "good bot", "https://example.org/cat"]
)
async def test_small_talk_is_no_search(ana, line):
    reply = await ana.chat("mexican", line)
    assert not (reply.places or reply.problem or reply.footer)


@pytest.mark.parametrize(
    ("line", "command"),
    [
        ("what have i rated so far", "ratings"),
        ("whats on my list", "want"),
        ("wipe everything you know about me", "forget"),
        ("what can you do", "help"),
        ("like yayoi", "like yayoi"),
        ("why yayoi", "why yayoi"),
        ("prefs vegan", "prefs vegan"),
        ("home alder falls", "home alder falls"),
    ],
)
async def test_plain_words_reach_their_command(ana, bo, line, command):
    assert (await ana.chat(line)).title == (await bo.say(command)).title


@pytest.mark.parametrize("hour", ["how late", "how early", "how late at night"])
@pytest.mark.parametrize("day", ["", " on friday"])
async def test_how_late_asks_for_the_hours_and_not_for_a_yes(ana, hour, day):
    hours = await ana.chat(f"when is yayoi open{day}")
    assert (await ana.chat(f"{hour} is yayoi open{day}")).title == hours.title
