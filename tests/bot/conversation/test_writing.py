"""Plain words store only what was meant."""

from itertools import product

import pytest

from tests.talking import Speaker, words

CHANGES = [
    *("remove my rating", "remove my rating of yayoi", "delete my data", "undo that", "save it"),
    *("take pho 88 off my list", "mark yayoi as closed", "give yayoi 1 star", "log a visit to it"),
]
DOUBTS = ["dont {}", "please do not {}", "never {}", "{}?", "should i {}", "what if i {}"]


async def everything(member):
    """All that is stored of a member, and the places that they have added or closed."""
    export = (await member.do("export")).attachments[0].content.decode().splitlines()
    kept = [row for row in export if row.startswith(("rating,", "visit,", "note,", "to try,"))]
    screens = ("prefs", "home", "add", "closed")
    return *kept, *[words(await member.say(name)) for name in screens]


@pytest.fixture
async def regular(ana):
    await ana.do("went yayoi yesterday 4: get the eel", "want pho 88", "prefs halal")
    return ana


async def test_a_negated_or_asked_change_stores_nothing(regular):
    before = await everything(regular)
    for doubt, change in product(DOUBTS, CHANGES):
        await regular.chat("tell me about yayoi", doubt.format(change))
        assert await everything(regular) == before, doubt.format(change)


@pytest.mark.parametrize("change", ["remove my rating of yayoi", "delete my data", "save yayoi"])
async def test_a_negated_change_is_not_even_offered(regular, change):
    assert not (await regular.chat(f"dont {change}")).controls


async def test_words_that_only_look_like_a_change_store_nothing(regular):
    before = await everything(regular)
    for lines in [
        ["start over"],
        ["start again"],
        ["home cooking"],
        ["share a pizza"],
        ["want yayoi?"],
        ["closed on mondays"],
        ["yayoi is #1"],
        ["add gluten free"],
        ["thai", "add sushi, cheap"],
        ["add 2 more, mexican"],
        ["remove yayoi from my to try list", "yes"],
        ["remove my rating of yayoi", "yes"],
        ["remove my rating of yayoi", "remove"],
        ["take pho 88 off my list", "yes"],
        ["tell me about yayoi", "2?"],
        ["tell me about yayoi", "#2"],
        ["burrito barn 4/5", "the second one?"],
        ["i live in alder falls", "yes i think so but not sure"],
        ["went to yayoi in 2019, 2/5"],
    ]:
        await regular.chat(*lines)
        assert await everything(regular) == before, lines


async def test_taking_a_place_off_the_list_leaves_its_rating(ana):
    await ana.do("rate yayoi 4", "want yayoi")
    offer = await ana.chat("remove yayoi from my to try list")
    await ana.app.press(ana.request, offer.controls[0][0].code)
    assert not (await ana.say("want")).places
    assert await ana.ratings() == {"Yayoi": 4}


async def test_a_command_and_its_plain_form_store_the_same(app):
    endings = ["", " 4", " 4,5 yesterday", " on friday, 9/10, get the eel", " 3 nights ago: loud"]
    forms = [(f"went yayoi{ending}", f"i went to yayoi{ending}") for ending in endings]
    forms += [
        ("rate yayoi 3.5", "id give yayoi 7/10"),
        ("note yayoi: 2 doors", "note for yayoi: 2 doors"),
        ("want yayoi", "add yayoi to my list"),
    ]
    nothing = await everything(Speaker.named(app, "nobody"))
    for command, plain in forms:
        typist, talker = Speaker.named(app, command), Speaker.named(app, plain)
        await typist.do(command)
        await talker.chat(plain)
        assert await everything(talker) == await everything(typist) != nothing, plain


async def test_every_button_of_a_card_finds_its_place(ana):
    card = await ana.do("rate yayoi")
    for row in (row for row in card.controls if isinstance(row, tuple)):
        for button in row:
            assert "Yayoi" in (await ana.press(card, button.label)).title, button.label


async def test_a_tap_keeps_the_day_that_was_said(ana):
    asked = await ana.chat("went to yayoi 4/5, it was yesterday")
    assert (asked.title, asked.recorded) == ("Log this for Yayoi?", None)
    assert (await ana.chat("yes")).title == "Saved: 4 ★ for Yayoi, 4 Jan"


async def test_a_row_of_stars_scores_a_visit(ana):
    await ana.chat("went to yayoi ⭐⭐")
    assert await ana.ratings() == {"Yayoi": 2}
