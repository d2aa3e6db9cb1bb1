"""Each language's CODE.toml holds lines, and the English lines that must get the same reply."""

import tomllib
from collections import defaultdict
from pathlib import Path

import pytest

from engine.language.detection import language_of
from engine.language.gloss import gloss
from engine.language.glossary import glossary, readable
from tests.talking import Speaker, ids


def cases(code):
    return tomllib.loads((Path(__file__).parent / f"{code}.toml").read_text("utf-8"))


async def outcome(app, name, conversation, code):
    """Both members have chosen the language, so that their replies can be compared."""
    member = Speaker.named(app, name)
    await member.do(f"prefs language {code}")
    if conversation.startswith("#"):
        member = member.in_server(name)
    for line in conversation.removeprefix("#").strip().split(" >> "):
        reply = await (member.say(line[1:]) if line.startswith("!") else member.chat(line))
    return reply.title.replace(name, ""), ids(reply)[:3], reply.recorded, reply.problem


@pytest.mark.parametrize(
    ("code", "topic"), [(code, topic) for code in readable() for topic in cases(code)["same"]]
)
async def test_a_line_gets_the_reply_of_its_english(app, code, topic):
    wrong = []
    for number, (line, english) in enumerate(cases(code)["same"][topic].items()):
        got = await outcome(app, f"One{number}", line, code)
        if got != (wanted := await outcome(app, f"Two{number}", english, code)):
            read = gloss(line.split(" >> ")[-1], code).english
            wrong.append(f"{line} => {read} => {got[0]} != {wanted[0]}")
    assert not wrong, "\n".join(wrong)


@pytest.mark.parametrize("code", readable())
def test_a_sentence_tells_its_language_and_a_dish_does_not(code):
    listed = cases(code)
    assert [line for line in listed["tells"] if language_of(line) != code] == []
    assert [line for line in listed["does_not_tell"] if language_of(line) == code] == []


@pytest.mark.parametrize("code", readable())
def test_no_phrase_has_two_meanings(code):
    meanings = defaultdict(set)
    for sense in glossary(code).listed:
        meanings[sense.phrase.lower()].add(sense.english)
    assert {phrase: each for phrase, each in meanings.items() if len(each) > 1} == {}
