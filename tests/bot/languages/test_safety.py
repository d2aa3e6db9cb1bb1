"""What holds in every language: no guess, no lost name, and a member's own words kept."""

import re
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.core import wording
from bot.core.replies import Reply
from engine.language.detection import UNSUPPORTED, detect, language_of
from engine.language.gloss import Gloss, gloss, typed_as
from engine.language.glossary import glossary, readable
from engine.reading.acts.examples import examples
from tests.talking import actions, ids, names, words

DISHES = ["chili con carne", "pico de gallo", "pho bo", "bacalhau", "nasi goreng", "coq au vin"]
DISHES += ["ざんまい", "新宿 ラーメン", "пельмени со сметаной", "phở bò", "pastel de nata"]
DISHES += ["pierogi ruskie", "iskender kebap", "broodje kroket", "caldo verde", "sous vide steak"]
DISHES += ["su böreği", "burrito barn", "prix fixe", "har gow", "roll a dice", "where is são joão"]


@pytest.mark.parametrize(
    "line",
    [
        "ik wil geen sushi",
        "não quero sushi",
        "nie chcę sushi",
        "sushi istemiyorum",
        "ik haat sushi",
        "alles behalve pizza",
        "odeio sushi",
        "nienawidzę sushi",
        "mam alergię na orzechy",
        "sushi sevmiyorum",
        "pizza hariç",
        "quanto custa o jantar",
        "tania pizza w centrum",
        "en iyi restoran hangisi",
        "aldrig mer sushi",
        "er der en god restaurant i nærheden",
        "не хочу суши",
        "寿司は嫌いです",
    ],
)
async def test_another_language_gets_one_line_and_no_guess(ana, line):
    reply = await ana.chat(line)
    assert "Deutsch" in reply.title and actions(reply) and not reply.places
    assert (await ana.say(f"find {line}")).title == reply.title


def test_english_and_dishes_are_read_as_they_are():
    lines = [text.lower() for text, _, _ in examples()][::5] + DISHES
    borrowed = re.compile(r"\b(hola|adios)\b")
    detected = {line: detect(line) for line in lines if not borrowed.search(line)}
    assert [line for line, d in detected.items() if d.read_as != "en"] == []
    assert [line for line, d in detected.items() if d.code == UNSUPPORTED] == []
    assert {language_of(word) for word in ("pizza", "si", "no", "danke")} == {None}


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("war gut", "de"),
        ("soy vegana", "es"),
        ("il y a des tapas", "fr"),
        ("ho voglia di sushi", "it"),
    ],
)
def test_short_words_that_english_has_too_do_not_make_a_line_english(line, code):
    assert detect(line).read_as == code


def test_english_loads_no_other_language():
    script = (
        "from engine.language import detection, frequency, glossary\n"
        "assert detection.language_of('somewhere cheap for tacoz near me') == 'en'\n"
        "caches = glossary.glossary, frequency._common_words\n"
        "print(sum(each.cache_info().misses for each in caches))\n"
        "for line in ('kfc', 'find italian restaraunts', 'best authentic chimichangas', 'hehe'):\n"
        "    assert detection.detect(line).read_as == 'en'\n"
        "print(glossary.glossary.cache_info().misses)"
    )
    assert subprocess.check_output([sys.executable, "-c", script], text=True).split() == ["0", "0"]


@pytest.mark.parametrize("code", readable())
@given(data=st.data())
def test_any_line_can_be_glossed(code, data):
    phrases = st.sampled_from(glossary(code).listed).map(lambda sense: sense.phrase)
    marks = st.sampled_from(["[", "]", "[month 13]", "3.1.", "?", "'", "\ue000", "€", "4,5"])
    line = " ".join(data.draw(st.lists(phrases | marks | st.text(max_size=5), max_size=12)))
    detect(line)
    assert not any("\ue000" <= letter <= "\ue7ff" for letter in gloss(line, code).english)


async def test_commands_and_options_take_german(ana, bo):
    cheap = ids(await bo.do("find cheap pizza"))
    assert ids(await ana.do("find günstige Pizza")) == cheap
    assert ids(await ana.slash("find", query="günstige Pizza")) == cheap
    assert (await ana.do("rate Yayoi 4,5 von 5")).recorded.stars == 4.5
    await ana.do("prefs diet glutenfrei", "went Pho 88 gestern 4")
    assert "gluten free" in (await ana.do("export")).attachments[0].content.decode()


@pytest.mark.parametrize(
    "line",
    [
        "!went Yayoi gestern 4: Nimm den Aal, nicht die Suppe",
        "!went Yayoi gestern, 4/5, Nimm den Aal, nicht die Suppe",
        "!note Yayoi: Nimm den Aal, nicht die Suppe",
        "Notiz zu Yayoi: Nimm den Aal, nicht die Suppe",
        "ich war gestern im Yayoi, 4/5: Nimm den Aal, nicht die Suppe",
    ],
)
async def test_a_note_is_stored_as_it_was_typed(ana, line):
    await (ana.say(line[1:]) if line.startswith("!") else ana.chat(line))
    assert "Nimm den Aal, nicht die Suppe" in words(await ana.do("diary"))


async def test_a_note_in_an_option_is_stored_as_it_was_typed(ana):
    await ana.slash("went", place="Yayoi", note="Nimm den Aal, nicht die Suppe")
    assert "Nimm den Aal, nicht die Suppe" in words(await ana.do("diary"))


async def test_a_command_does_not_guess_at_a_doubtful_line(ana):
    asked = await ana.chat("ich verschmähe Sushi")
    assert (await ana.say("find ich verschmähe Sushi")).title == asked.title


async def test_a_word_that_we_lack_stores_nothing_and_lists_no_opposite(ana):
    assert (await ana.chat("ich war gestern im Yayoi, 4/5, reine Flunkerei")).recorded is None
    assert (await ana.chat("ich war gestern mit Hintergedanken im Yayoi, 4/5")).recorded is None
    assert not (await ana.chat("ich verschmähe Sushi")).places


async def test_a_name_is_kept_and_an_everyday_word_is_not_frozen(ana):
    await ana.do("add Zur Alten Küche, deutsch", "add Günstig, pizza")
    assert names(await ana.chat("hat Zur Alten Küche heute offen?")) == ["Zur Alten Küche"]
    assert len((await ana.chat("ich will günstig essen")).places) > 1
    assert (await ana.do("rate Günstig 4")).recorded.stars == 4


async def test_a_reply_quotes_the_members_own_words(ana):
    assert "übermorgen" in (await ana.chat("ich war übermorgen im Yayoi, 4/5")).title
    assert "nächste Woche" in (await ana.say("pick günstige Pizza nächste Woche")).title


async def test_a_form_takes_a_german_cuisine(ana):
    form = (await ana.press(await ana.chat("vielen Dank", "add"), "")).form
    added = await ana.app.press(ana.request, form.code, ["Da Zora", "italienisch", "", ""])
    assert names(added)[0] == "Da Zora" and "Italienisch" in words(added)


async def test_words_that_two_languages_share_keep_the_conversations(ana):
    assert (await ana.chat("ich habe Hunger", "Thai im Yayoi")).language == "de"
    assert (await ana.say("find Thai im Yayoi")).language == "de"
    assert (await ana.chat("i want pizza")).language == "en"


async def test_an_english_allergy_is_kept_in_a_german_conversation(ana):
    assert "Laktose" in words(await ana.chat("ich will Pizza", "im lactose intolerant"))


async def test_a_street_is_not_translated(town):
    street = {"address": "Lange Weg 3", "categories": "Restaurants, Pizza"}
    async with town(("a", "Roma", street), ("b", "Olymp")) as (ana, _):
        assert names(await ana.chat("ich suche Pizza Nähe Lange Weg")) == ["Roma"]
        assert (await ana.chat("i am hungry", "pizza near lange weg")).language == "en"


async def test_a_name_may_be_inflected(ana):
    await ana.do("add Deutsches Haus, german")
    assert names(await ana.chat("wo liegt das Deutsche Haus?")) == ["Deutsches Haus"]


async def test_a_misspelt_name_is_not_translated(ana):
    await ana.do("add Water Garden Cafe, thai")
    assert "Water Garden Cafe" in (await ana.chat("me encantó water gardeen cafe")).title


async def test_spanish_soy_is_no_allergen(ana, bo):
    assert "soja" not in words(await ana.chat("soy alérgico")).lower()
    assert "sin soja" in (await bo.chat("soy alérgica a la soya")).title


async def test_one_small_word_beside_a_town_tells_the_language(ana):
    assert (await ana.chat("tacos en Alder Falls")).language == "es"


async def test_a_range_of_hours_gives_its_unit_once(ana):
    assert re.search(r"\d–[\d:]+ Uhr", (await ana.chat("hat Yayoi am Freitag offen?")).title)


@pytest.mark.parametrize(
    ("said", "english"),
    [("gar nicht", "not at all"), ("ein bisschen", "a little"), ("sehr", "a lot")],
)
async def test_the_choices_that_a_refusal_lists_are_understood(ana, bo, said, english):
    await ana.do("prefs language de")
    await bo.do("prefs language de")
    assert said in (await ana.say("prefs price 7")).title
    assert words(await ana.do(f"prefs price {said}")) == words(
        await bo.do(f"prefs price {english}")
    )


async def test_a_list_has_a_map_in_another_language_than_its_own(ana):
    assert (await ana.chat("i want pizza", "zeig mir die Karte")).attachments


async def test_a_long_line_is_not_glossed_again_from_each_of_its_words(ana, monkeypatch):
    glossed = []
    monkeypatch.setattr(wording, "gloss", lambda *a, **k: glossed.append(a) or gloss(*a, **k))
    await ana.but(locale="de").say("rate " + "ab " * 160)
    assert 1 < len(glossed) < 20


def test_the_search_for_a_quotes_own_words_gives_up(monkeypatch):
    glossed = []
    monkeypatch.setattr("engine.language.gloss.gloss", lambda *a: glossed.append(a) or Gloss(""))
    quote = "a b c d e f g h"
    assert typed_as(" ".join(map(str, range(150))), quote, "de") == quote
    assert 1 < len(glossed) < 200


@pytest.mark.parametrize(
    ("line", "code", "found"),
    [
        ("el sin nombre abre el martes?", "es", ("el sin nombre",)),
        ("Pas Mal est ouvert mardi ?", "fr", ("Pas Mal",)),
        ("c'était pas mal", "fr", ()),
        ("churros por la mañana", "es", ()),
        ("pasé por La Mañana", "es", ("La Mañana",)),
    ],
)
def test_a_name_made_of_everyday_words_is_told_from_those_words(line, code, found):
    def naming(words, slips=False):
        places = ("el sin nombre", "pas mal", "la mañana")
        typed = " ".join(words).lower()
        part = any(place.startswith(f"{typed} ") for place in places)
        return "whole" if typed in places else "part" if part else ""

    assert gloss(line, code, naming).names == found


async def test_the_english_words_of_a_misspelt_name_do_not_choose_the_language(ana):
    await ana.do("add Noble Beast Brewing, pizza", "prefs language es")
    assert names(await ana.chat("enséñame noblle beast breqing"))[0] == "Noble Beast Brewing"


@pytest.mark.parametrize("line", ["find sweet gingr taverna", "sweet gingr taverna"])
async def test_a_misspelt_name_does_not_turn_an_english_speaker_foreign(ana, line):
    await ana.do("add Sweet Ginger Taverna, greek")
    reply = await (ana.do(line) if line.startswith("find") else ana.chat(line))
    assert (reply.language, names(reply)[0]) == ("en", "Sweet Ginger Taverna")


async def test_an_english_reply_keeps_the_name_that_it_quotes(monkeypatch):
    monkeypatch.setattr(wording, "gloss", None)
    reply = Reply("Closest to “Lumber Taverna”")
    assert await wording.in_own_words(reply, "umber taverna") == reply


@pytest.mark.parametrize("line", ["rate dove andiamo", "like quiero comer", "like pana burgers 86"])
async def test_a_name_that_looks_foreign_is_not_glossed_in_english(ana, monkeypatch, line):
    await ana.do("add Panda Burgers 86, burgers")
    glossed = []
    monkeypatch.setattr(
        "bot.core.wording.gloss", lambda *given, **_: glossed.append(given) or gloss(*given)
    )
    reply = await ana.do(line)
    assert (reply.language, glossed) == ("en", [])
