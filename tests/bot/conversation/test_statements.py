import pytest

from bot.core.requests import Person
from tests.talking import actions, ids, words


@pytest.mark.parametrize(
    ("lines", "stars"),
    [
        (["yayoi 5/5"], 5),
        (["Yayoi was a 9/10 not gonna lie"], 4.5),
        (["went to yayoi, solid 4"], 4),
        (["id give yayoi three stars"], 3),
        (["yayoi ⭐⭐"], 2),
        (["didnt love yayoi, 2/5"], 2),
        (["yayoi", "4 stars"], 4),
        (["tell me about yayoi", "3"], 3),
        (["tell me about yayoi", "rate it 2"], 2),
        (["loved yayoi", "yes"], 5),
    ],
)
async def test_a_plain_score_is_recorded_and_can_be_undone(ana, lines, stars):
    await ana.chat(*lines)
    assert await ana.ratings() == {"Yayoi": stars}
    await ana.chat("oops undo that")
    assert await ana.ratings() == {}


@pytest.mark.parametrize(
    "lines",
    [
        ["is yayoi 5/5?"],
        ["is yayoi a 5/5"],
        ["yayoi 5/5?"],
        ["yayoi is not a 5/5"],
        ["i wouldnt give yayoi 5 stars"],
        ["dont give yayoi 5 stars"],
        ["my sister gave yayoi 5/5"],
        ["Dave gave yayoi 5/5"],
        ["heard yayoi is a 10/10"],
        ["yayoi has 4.5 stars on yelp"],
        ["yayoi better be 5/5"],
        ["never been to yayoi, 5/5"],
        ["yayoi 5/5 and pho 88 2/5"],
        ["yayoi food 5/5 service 2/5"],
        ["yayoi 11/10"],
        ["yayoi express 5/5"],
        ["yayoi in alder falls 5/5"],
        ["burrito barn 4/5"],
        ["went to yayoi on 4/5"],
        ["yayoi at 5"],
        ["yayoi for 4"],
        ["loved yayoi"],
        ["mexican", "4 stars"],
        ["mexican", "the second one", "oops i meant 3"],
        ["burrito barn", "4 stars"],
        ["tell me about yayoi", "zorblax 5/5"],
        ["tell me about yayoi", "sushi with 4 stars and up"],
    ],
)
async def test_nothing_in_doubt_is_recorded(ana, lines):
    await ana.chat(*lines)
    assert await ana.ratings() == {}


async def test_a_mentioned_members_score_is_not_the_writers(ana):
    for line in ("gave yayoi 5/5", "went to yayoi yesterday 5/5"):
        await ana.in_server(mentioned=Person("id-of-Bo", "Bo")).chat(line)
    assert await ana.ratings() == {}


async def test_a_score_is_kept_for_the_place_that_is_picked(ana):
    asked = await ana.chat("burrito barn 4/5")
    picked = await ana.chat("the second one")
    assert (picked.recorded.id, picked.recorded.stars) == (ids(asked)[1], 4)


@pytest.mark.parametrize(
    ("line", "likely"),
    [
        ("loved yayoi", "5 ★"),
        ("yayoi was pretty good", "4 ★"),
        ("yayoi was meh", "3 ★"),
        ("yayoi wasnt great", "2 ★"),
        ("yayoi gave me food poisoning", "1 ★"),
    ],
)
async def test_a_feeling_marks_the_likely_star(ana, line, likely):
    assert [a.label for a in actions(await ana.chat(line)) if a.style == "chosen"] == [likely]


async def test_one_line_logs_a_visit_with_its_day_score_and_note(ana):
    reply = await ana.chat("went to yayoi yesterday, 9/10, get the eel")
    assert reply.title == "Saved: 4.5 ★ for Yayoi, 4 Jan, with your note"
    await ana.chat("note for yayoi: sit at the counter")
    diary = words(await ana.chat("show me my diary"))
    assert "get the eel" in diary and "sit at the counter" in diary


@pytest.mark.parametrize(
    ("line", "command", "shows"),
    [
        ("im vegan", "prefs", "Diet: vegan"),
        ("i live over in alder falls now", "home", "Alder Falls"),
        ("yayoi closed down", "closed", "Yayoi"),
        ("i really want to try yayoi", "want", "Yayoi"),
        ("i hate sushi", "prefs", "Dislike: Sushi"),
    ],
)
async def test_a_statement_changes_nothing_until_its_tap(ana, bo, line, command, shows):
    await bo.chat(line)
    assert shows not in words(await bo.say(command))
    await ana.chat(line, "yes please")
    assert shows in words(await ana.say(command))


async def test_a_diet_joins_the_others_and_can_be_dropped(ana):
    await ana.do("prefs halal")
    assert "Diet: vegan, halal" in words(await ana.chat("im vegan", "yes"))
    assert "Diet: halal" in words(await ana.chat("im not vegan anymore", "yes"))


@pytest.mark.parametrize("line", ["save it", "add it to my list"])
async def test_saving_acts_on_the_place_just_shown(ana, line):
    await ana.chat("tell me about yayoi", line)
    assert ids(await ana.say("want")) == ["yayoi"]
    assert "None yet" in words(await ana.say("add"))


async def test_words_never_confirm_an_erasure(ana):
    asked = await ana.chat("yayoi 5/5", "delete my data")
    await ana.chat(actions(asked)[0].label, "delete my data", "yes")
    assert await ana.ratings() == {"Yayoi": 5}


@pytest.mark.parametrize(
    "line", ["went to burrito barn yesterday, 8/10, ask for zebra", "note for burrito barn: zebra"]
)
async def test_choices_that_carry_a_note_are_private(ana, line):
    asked = await ana.in_server().chat(line)
    assert asked.private and len(asked.places) > 1
