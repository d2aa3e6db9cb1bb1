"""Short replies to what asks for nothing."""

import re
from dataclasses import replace

from bot.conversation.calls import Call, Turn, press, say
from bot.conversation.lists import more

_TURNING_DOWN = re.compile(r"\b(?:no|nah|nope)$")
_REPLIES = {
    "thanks": "You are welcome. Tell me how it was, and I will learn your taste",
    "bye": "Bye, and eat well",
    "chatter": "Here when you are hungry",
    "complaint": "Sorry. Say what was off, such as “cheaper” or “not pizza”, and I will retry",
    "off_topic": "I only know about places to eat. What are you hungry for?",
}


async def reply(turn: Turn) -> Call:
    return say(_REPLIES[turn.reading.intent])


async def greeting(turn: Turn) -> Call:
    best = turn.context.action("My best bets", "find", style="primary")
    note = "Name a cuisine, a dish, a mood or a place, in your own words."
    return say("Hello! What are you hungry for?", note, buttons=(best,))


async def yes(turn: Turn) -> Call:
    """Take up what was offered: the main button, or the only choice."""
    offered = turn.recent.offered
    marked = [action for action in offered if action.style in ("primary", "chosen")]
    main = [action for action in marked or offered if action.label != "Make it personal"]
    if len(main) == 1 and main[0].style != "danger" and main[0].label != "Undo":
        return press(turn.context, main[0])
    if offered and not turn.recent.at_list:
        return replace(say("Tap the one that you mean", buttons=offered[:5]), follows=True)
    return say("What would you like?", "Name a place by its number, or tell me what to look for.")


async def no(turn: Turn) -> Call:
    """After a list, a bare no turns it down."""
    if turn.recent.page and turn.recent.at_list and _TURNING_DOWN.search(turn.rest):
        return await more(turn)
    return say("All right, nothing changed")


ROUTES = {**dict.fromkeys(_REPLIES, reply), "greeting": greeting, "yes": yes, "no": no}
