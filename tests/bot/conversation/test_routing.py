import random

from bot.conversation.routing import ACTS
from engine.reading.acts.examples import examples

FILLS = {
    "NAME": ["yayoi", "the second one", "burrito barn", "#9", "id:yayoi", "id:none", "pho 88"],
    "FOOD": ["thai", "🍕", "fish tacos"],
    "AREA": ["alder falls", "narnia"],
    "DIET": ["vegan", "halal"],
    "FEATURE": ["patio", "wifi"],
    "DAY": ["sunday", "tomorrow", "yesterday", "30 feb", "weekend"],
    "SCORE": ["4/5", "0/10", "3", "⭐⭐⭐"],
    "NUMBER": ["2", "99999999999999999999", "²", "٣"],
    "GOOD": ["great"],
    "BAD": ["awful"],
    "WORD": ["zorblax", "寿司", "%20", "\u200b", "{", "ß"],
}


def test_every_act_has_a_route():
    assert {act for _, act, _ in examples()} <= ACTS


async def test_no_run_of_messages_causes_a_fault(ana, caplog):
    dice = random.Random(0)
    texts = [text for text, intent, _ in examples() if intent not in ("recap", "my_taste")]
    for text in dice.sample(texts, 700):
        for tag, fills in FILLS.items():
            text = text.replace(tag, dice.choice(fills))
        reply = await dice.choice([ana, ana.in_server()]).chat(text)
        assert reply.title and not caplog.records, text
        assert len(reply.controls) <= 5, text
