"""Every command in every form, through the real client and the real application."""

import pytest

from bot.commands.registry import COMMANDS
from tests.simulated import FORMS, controls, words

UPLOAD = ("ratings.csv", b"name,stars\nCasa Paloma,5\n")

# In the order in which they are run: command, slash options, typed text, words of the reply.
SCRIPT = (
    ("help", {}, "", "find cheap tacos open now"),
    ("find", {"query": "mexcian", "price": "$"}, "mexcian $ or less", "Taquería Norte"),
    ("rate", {"place": "Odette’s Kitchen"}, "Odette’s Kitchen", "[Map](https://"),
    ("rate", {"place": "yayoi", "stars": "4.5"}, "YAYOI 4.5", "4.5 ★ for Yayoi"),
    ("ratings", {}, "", "Yayoi"),
    ("went", {"place": "pho 88", "stars": "4", "day": "yday"}, "pho 88 4 yday", "4 ★ for Pho 88"),
    ("note", {"place": "yayoi", "text": "the eel"}, "yayoi: the eel", "Noted for Yayoi"),
    ("diary", {}, "", "the eel"),
    ("recap", {}, "", "Best meal"),
    ("why", {"place": "casa paloma"}, "casa paloma", "Casa Paloma"),
    ("like", {"place": "yayoi"}, "yayoi", "like Yayoi"),
    ("taste", {}, "", "from 2 ratings"),
    ("want", {"place": "pho 88"}, "pho 88", "Pho 88 is on"),
    ("start", {}, "", "Where do you eat?"),
    ("prefs", {"budget": "$$ or less"}, "budget $$", "Budget: $$ or less"),
    ("home", {"where": "heron park"}, "heron park", "home is Heron Park"),
    ("share", {"choice": "off"}, "off", "no longer share"),
    ("pick", {"query": "pizza"}, "pizza", "Table for 1"),
    ("top", {}, "", "favourites"),
    ("add", {"name": "Quince Cart", "cuisine": "thai"}, "Quince Cart, thai", "Added Quince Cart"),
    ("edit", {"place": "quince cart", "price": "$"}, "quince cart, $", "Changed Quince Cart"),
    ("closed", {"place": "casa paloma"}, "casa paloma", "is marked closed"),
    ("import", {"file": UPLOAD}, "", "1 rating in ratings.csv"),
    ("export", {}, "", "Everything I hold"),
    ("unrate", {"place": "yayoi"}, "yayoi", "Yayoi"),
    ("privacy", {}, "", "Never stored"),
    ("forget", {}, "", "Erase everything"),
    ("setup", {"units": "miles"}, "miles", "Distances: miles"),
    ("weekly", {"schedule": "fri 11:30"}, "fri 11:30", "Fridays at 11:30 am"),
    ("status", {}, "", "332 places"),
)


def test_the_script_has_every_command():
    assert {"retrain", *(name for name, *_ in SCRIPT)} == {command.name for command in COMMANDS}


@pytest.mark.parametrize("form", FORMS)
async def test_every_command(town, form):
    personal = {command.name for command in COMMANDS if command.personal}
    await town.say(town.mia, "!help")  # So that direct messages know her server.
    for name, options, text, expected in SCRIPT:
        answer = await town.ask(town.mia, form, name, text, **options)
        if form == "direct" and name in ("setup", "weekly"):
            expected = "send it in one of its channels"
        assert expected in words(answer), name
        if name in personal:
            assert answer.flags.ephemeral or answer.guild is None, name


@pytest.mark.parametrize("form", FORMS)
async def test_an_admin_retrains_in_one_message(town, form, monkeypatch):
    async def retrain(report):
        await report("Fitting")
        return "It took no time."

    # A real retrain runs in the tests of the whole process.
    monkeypatch.setattr(town.app.upkeep, "retrain", retrain)
    await town.ask(town.ada, form, "retrain")
    assert [words(each) for each in town.seen_by(town.ada)] == ["Retrained\nIt took no time."]


async def test_plain_words_are_a_search_only_when_meant_for_the_bot(town):
    await town.ana.send(town.channel, "!play mexican")
    await town.ana.send(town.channel, "!")
    assert not town.public()
    assert "Casa Paloma" in words(await town.say(town.ana, f"{town.mention} mexican"))
    assert "Casa Paloma" in words(await town.ask(town.ana, "direct", "mexican"))
    assert "!find" in words(await town.say(town.ana, town.mention))


async def test_autocomplete_tells_branches_apart(town):
    choices = await town.ana.autocomplete(town.channel, "rate", "place", "burrito ba")
    branches = [choice for choice in choices if choice["name"].startswith("Burrito Barn")]
    assert len({choice["name"] for choice in branches}) == 6
    answer = await town.slash(town.ana, "rate", place=branches[0]["value"], stars="3")
    assert "3 ★ for Burrito Barn" in words(answer)


async def test_a_rating_from_the_menu_to_undo(town):
    which = await town.say(town.ana, "!rate burrito barn 4")
    saved = await town.press(town.ana, which, controls(which)[0])
    assert "4 ★ for Burrito Barn" in words(saved)
    assert "Undone" in words(await town.press(town.ana, saved, "Undo"))
    assert "Burrito Barn" not in words(await town.say(town.ana, "!ratings"))


async def test_a_list_turns_its_pages_in_place(town):
    first = await town.say(town.ana, "!find mexican")
    second = await town.press(town.ana, first, "More")
    assert second.id == first.id
    assert "**6 · " in words(second)
    back = await town.press(town.ana, second, "Back")
    assert words(back) == words(first).replace("Not personal yet: rate a place or two.\n", "")
    assert words(await town.press(town.ana, back, "More")) == words(second)


@pytest.mark.parametrize("form", FORMS)
async def test_start_is_one_message_and_at_most_twelve_taps(town, form):
    first = message = await town.ask(town.ana, form, "start")
    for _ in range(12):
        if "Your top five" not in words(message):
            message = await town.press(town.ana, message, controls(message)[0])
            assert message.id == first.id
    assert "Your top five" in words(message)
    assert all("direct message" in words(each) for each in town.public())


async def test_a_table_is_joined_in_place_and_ends_in_a_poll(town):
    table = await town.say(town.ana, "!pick mexican")
    joined = await town.press(town.ben, table, "Join")
    assert joined.id == table.id
    assert "ana, ben" in words(joined)
    poll = await town.press(town.ben, joined, "poll")
    assert poll in town.public()
    assert any("Casa Paloma" in answer.text for answer in poll.poll.answers)


@pytest.mark.parametrize("form", ["prefix", "mention", "slash"])
async def test_comparing_tastes_with_a_mentioned_member(town, form):
    for member in (town.ana, town.ben):
        await town.say(member, "!share on")
        await town.say(member, "!rate yayoi 5")
    answer = await town.ask(town.ana, form, "taste", town.ben.mention, member=town.ben)
    assert "You and ben" in words(answer)


async def test_a_chart_is_shown_and_an_export_reads_back(town):
    for line in ("!rate yayoi 5", "!rate casa paloma 2"):
        await town.say(town.ana, line)
    [chart] = (await town.slash(town.ana, "taste")).attachments
    assert (await chart.read()).startswith(b"\x89PNG")
    [file] = (await town.say(town.ana, "!export")).attachments
    preview = await town.slash(town.ben, "import", file=(file.filename, await file.read()))
    assert "Saved 2 ratings" in words(await town.press(town.ben, preview, "Import"))


async def test_a_listed_place_opens_twice(town):
    listed = await town.say(town.ana, "!find mexican")
    first = await town.press(town.ana, listed, "Open")
    await town.env.advance_time(2)
    second = await town.press(town.ana, listed, "Open")
    assert first.id != second.id != listed.id
    assert "[Map]" in words(second)


async def test_a_note_and_an_added_place_are_typed_into_forms(town):
    asked = await town.ana.slash(town.channel, "note", place="yayoi")
    [saved] = await town.watch(town.ana, town.ana.submit_modal(asked, {"0": "**eel**"}))
    assert (saved.flags.ephemeral, r"\*\*eel" in words(saved)) == (True, True)

    listed = await town.say(town.ana, "!add")
    asked = await town.ana.click(listed, custom_id=controls(listed)[0].custom_id)
    await town.ana.submit_modal(asked, {"0": "Eat, Drink", "1": "thai", "2": "", "3": "$$"})
    assert "Added Eat, Drink" in words(town.public()[-1])


async def test_only_managers_are_offered_the_servers_settings(town):
    ordinary, managers = (set(m.available_commands(town.channel)) for m in (town.ben, town.mia))
    assert managers - ordinary == {"setup", "weekly"}


async def test_everyone_mentioned_is_invited(town):
    typed = await town.say(town.ana, f"!pick {town.ben.mention} pizza {town.mia.mention}")
    picked = await town.slash(town.ana, "pick", invite=town.ben, invite2=town.mia)
    assert all("Invited: ben, mia" in words(table) for table in (typed, picked))


@pytest.mark.parametrize("line", ["!find mexican", "!pick"])
async def test_a_map_arrives_beside_its_list(town, line):
    listed = await town.say(town.ana, line)
    for member in (town.ana, town.ben):
        mapped = await town.press(member, listed, "Map")
        [picture] = mapped.attachments
        assert (await picture.read()).startswith(b"\x89PNG")
        assert mapped.embeds[0].image.url and mapped.flags.ephemeral == (member is town.ben)
    assert [words(message) for message in town.public()][:-1] == [words(listed)]


async def test_an_area_autocompletes_to_a_value_that_sets_a_home(town):
    (choice,) = await town.ana.autocomplete(town.channel, "home", "where", "old har")
    answer = await town.slash(town.ana, "home", where=choice["value"])
    assert "Your home is Old Harbor" in words(answer)
