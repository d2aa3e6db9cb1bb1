"""Which language a reply is in."""

import asyncio
import threading

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.app import App
from bot.core import language_choice
from bot.core.allowance import BURST
from bot.terminal.conversation import Conversation, Session
from bot.terminal.render import as_text
from bot.views.language_setting import without_language
from engine.language.translation import language, speaking
from engine.recommender.worker import compute
from tests.tagging import tag_replies
from tests.talking import Speaker, actions


@pytest.fixture(autouse=True)
def tagged(monkeypatch):
    tag_replies(monkeypatch)


@pytest.fixture
def manager(bo):
    return bo.in_server(manager=True)


async def language_for(speaker):
    return (await speaker.do("help")).language


@pytest.mark.parametrize(
    ("locale", "code"), [("de", "de"), ("de-AT", "de"), ("es-419", "es"), ("ja", "en"), ("", "en")]
)
async def test_a_locale_is_remembered_for_messages_which_carry_none(ana, bo, locale, code):
    assert (await ana.but(locale=locale).slash("help")).language == code
    assert (await language_for(ana.in_server()), await language_for(bo)) == (code, "en")


async def test_a_locale_comes_before_the_servers_language_and_that_before_its_locale(ana, manager):
    here = ana.in_server(server_locale="it")
    assert await language_for(here) == "it"
    assert (await manager.do("setup language fr")).language == "fr"
    assert await language_for(here) == await language_for(here.but(locale="ja")) == "fr"
    assert await language_for(ana.in_server("two")) == "en"
    assert await language_for(here.but(locale="en-GB")) == "en"


@pytest.mark.parametrize("name", ["de", "DE", "German", "deutsch", "alemán", "aleman", "tedesco"])
async def test_a_language_is_named_by_its_code_or_in_any_of_ours(manager, name):
    assert (await manager.do(f"setup language {name}")).language == "de"
    assert (await manager.do("setup language auto")).language == "en"


@given(
    st.sampled_from(["", "Ghent", "st. louis, miles"]), st.from_regex(r"\w{1,9}", fullmatch=True)
)
def test_the_rest_of_a_line_is_left_as_it_is(rest, name):
    for line in (f"{rest}, language {name}", f"Language: {name}, {rest}"):
        assert without_language(line) == (rest, name)


async def test_an_unknown_language_changes_nothing_and_lists_ours(manager):
    refused = await manager.say("setup miles language klingon")
    assert refused.problem and "“klingon”" in refused.title and "Français (fr)" in refused.title


async def test_setup_offers_the_languages_and_keeps_one_through_other_changes(manager):
    offered = await manager.press(await manager.do("setup"), "Choose a language")
    assert (await manager.press(offered, "Italiano")).language == "it"
    assert (await manager.do("setup miles")).language == "it"
    assert (await manager.slash("setup", language="es")).language == "es"


async def test_refusals_are_in_the_language_from_the_first_request(settings, clock, manager):
    await manager.do("setup language fr")
    async with App.open(settings, limited=True, clock=clock) as app:
        ana = Speaker.named(app, "Ana").in_server()
        refusals = [await ana.say(line) for line in ("retrain", "find " + "x" * 600, "help me up")]
        refusals += [await ana.chat("x" * 600), await app.press(ana.request, "~gone")]
        for _ in range(BURST):
            await ana.say("retrain")
        refusals += [await ana.say("help"), await ana.chat("thai")]
    for reply in refusals:
        assert reply.problem and reply.language == "fr" and reply.title.startswith("fr» ")


async def test_members_who_ask_at_once_each_get_their_own(app):
    codes = ["de", "fr", "en", "it", "es"] * 2
    members = [Speaker.named(app, str(n)).but(locale=code) for n, code in enumerate(codes)]
    replies = await asyncio.gather(*(member.do("rate yayoi 4") for member in members))
    for code, reply in zip(codes, replies, strict=True):
        tags = {action.label[:2] for action in actions(reply) if "» " in action.label}
        assert reply.language == code and tags <= {code}


async def test_only_a_language_in_use_is_loaded_and_not_on_the_event_loop(ana, bo, monkeypatch):
    loads = []
    monkeypatch.setattr(
        language_choice, "translations", lambda c: loads.append((c, threading.current_thread()))
    )
    await bo.do("help", "prefs")
    await ana.but(locale="it").do("help", "help")
    ((code, thread),) = loads
    assert code == "it" and thread is not threading.current_thread()


async def test_the_terminal_adds_its_words_in_the_language(app):
    chat = Conversation(app, "!", Session(server="club", locale="es-419"), None)
    await chat.say(":as sam")
    assert as_text(await chat.say("!home")).startswith("es» Only you see this.")
    await chat.say("!help")
    assert as_text(await chat.say("99")).startswith("es» There is no choice 99")


@pytest.mark.parametrize(("setting", "code"), [("auto", "it"), ("fr", "fr")])
async def test_a_post_is_in_the_servers_language_or_else_the_openers(app, clock, setting, code):
    chat = Conversation(app, "!", Session(server="club", locale="it"), None)
    ana = Speaker(app, chat.request)
    ben = Speaker.named(app, "Ben").in_server(ana.request.server, channel="terminal", locale="de")
    table = await ana.do(f"setup language {setting}", "weekly tuesday 2:30pm", "pick")
    await ben.choose(await ben.press(table, "Join"), "Go to")
    clock.advance(hours=2)
    assert [answer.reply.language for answer in await chat.due()] == [code, code]


async def test_a_members_choice_comes_first_and_is_confirmed_in_itself(ana, manager):
    await manager.do("setup language fr")
    ana = ana.in_server(locale="es")
    saved = await ana.do("prefs budget $$, language allemand, diet vegan")
    assert saved.title == "de» Preferences saved" and len(saved.notes) == 3
    assert {action.label[:3] for action in actions(saved)} == {"de»"}
    assert (await ana.say("retrain")).language == await language_for(ana) == "de"
    assert (await ana.press(saved, "Undo")).language == "es"
    assert (await ana.slash("prefs", language="Italiano")).language == "it"
    assert (await ana.do("prefs language auto")).language == "es"


async def test_the_panel_offers_the_languages(ana):
    offered = await ana.press(await ana.do("prefs"), "Choose a language")
    assert (await ana.press(offered, "Español")).language == "es"
    assert (await ana.press(offered, "Automatic")).language == "en"


async def test_the_choice_is_exported_imported_and_erased(ana, bo):
    file = (await ana.but(locale="fr").do("prefs language de", "export")).attachments[0]
    await bo.press(await bo.upload(file.name, file.content), "Import")
    await ana.press(await ana.do("forget"), "Erase it all")
    assert (await language_for(ana), await language_for(bo)) == ("en", "de")


GERMAN = "ich möchte heute etwas Günstiges essen"


async def test_the_language_of_words_lasts_until_a_sentence_in_another(ana):
    ana = ana.but(locale="fr")
    listed = await ana.chat(GERMAN)
    replies = [listed, await ana.app.press(ana.request, actions(listed)[0].code)]
    replies += [await ana.chat("pizza"), await ana.chat("yayoi"), await ana.do("ratings")]
    replies += [await ana.do("prefs price matters a lot"), await ana.slash("find")]
    assert {reply.language for reply in replies} == {"de"}
    assert (await ana.chat("I would like something cheap to eat")).language == "en"
    assert await language_for(ana) == "en"


async def test_words_reach_a_private_reply_but_no_other_channel_or_member(ana, bo):
    assert (await ana.in_server().do(f"find {GERMAN}")).language == "de"
    others = (ana.in_server("two", channel="lunch"), bo.in_server())
    assert [await language_for(each) for each in (ana, *others)] == ["de", "en", "en"]


async def test_the_language_of_words_is_forgotten_after_a_day_or_on_request(ana, bo, clock):
    await bo.chat(GERMAN)
    clock.advance(hours=23)
    await ana.chat(GERMAN)
    await ana.press(await ana.do("forget"), "Erase it all")
    assert (await language_for(ana), await language_for(bo)) == ("en", "de")
    clock.advance(hours=2)
    assert await language_for(bo) == "en"


async def test_what_is_written_in_the_worker_or_after_a_command_is_in_the_language(ana):
    with speaking("de"):
        assert await compute(language) == "de"
    listed = await ana.but(locale="de").do("find pizza")
    assert "de» Map" in [action.label for action in actions(listed)]


async def test_a_choice_comes_before_words_and_a_new_places_name_is_not_words(ana, bo):
    await ana.do("prefs language en")
    assert (await ana.chat(GERMAN)).language == "en"
    assert (await bo.say("add Ich will nicht nach Hause, pizza")).language == "en"


async def test_a_line_that_is_too_long_is_refused_in_its_language(ana):
    assert (await ana.chat(f"{GERMAN}, " * 20)).title.startswith("de» That is too long")


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("speak german", "de"),
        ("can you talk to me in french please", "fr"),
        ("do you speak italian", "en"),
        ("dont speak german", "en"),
        ("switch to italian", "en"),
    ],
)
async def test_a_language_is_chosen_by_asking_for_it(ana, line, code):
    await ana.chat(line)
    assert await language_for(ana) == code
