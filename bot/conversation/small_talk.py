"""Messages that ask for no place. The search and the places shown stay as they were."""

from collections.abc import Callable

from bot.conversation import lists
from bot.conversation.calls import Call, Turn, press, run, say
from bot.views.wording import clip

_LINES = {
    "thanks": "You are welcome. Tell me how it was, and I will learn your taste",
    "accept": "Enjoy it! Tell me how it was, and I will learn your taste",
    "bye": "Bye, and eat well",
    "complaint": "Sorry. Say what was off, such as “cheaper” or “not pizza”, and I will retry",
    "identity": "I am a bot, and I find places to eat",
    "keep": "All right, nothing changed",
}


def _line(turn: Turn) -> Call:
    return say(_LINES[turn.message.act])


def _next_step(turn: Turn) -> str:
    if turn.recent.subject:
        return f"Anything else about {clip(turn.recent.subject[1], 40)}, or shall I look further?"
    if turn.recent.page:
        return "Shall I change the search, or tell you about one of these?"
    return "What are you hungry for?"


def _ask(turn: Turn, opening: str, *notes: str) -> Call:
    best = turn.context.action("My best bets", "find", style="primary")
    buttons = () if turn.recent.page or turn.recent.subject else (best,)
    return say(f"{opening} {_next_step(turn)}", *notes, buttons=buttons, follows=bool(not buttons))


def greeting(turn: Turn) -> Call:
    return _ask(turn, "Hello!", "Name a cuisine, a dish, a mood or a place, in your own words.")


def chatter(turn: Turn) -> Call:
    return _ask(turn, "All right.")


def unclear(turn: Turn) -> Call:
    if word := turn.message.detail:
        return _ask(turn, f"I know no place or dish called “{clip(word, 40)}”.")
    return _ask(turn, "I did not follow that.")


def off_topic(turn: Turn) -> Call:
    return _ask(turn, "I only know about places to eat.")


def yes(turn: Turn) -> Call:
    """Take up what was offered: the main button, the only choice, or a search's first place."""
    offered, shown = turn.recent.offered, turn.shown
    marked = [action for action in offered if action.style in ("primary", "chosen")]
    main = [action for action in marked or offered if action.role != "aside"]
    if turn.message.closed and len(main) == 1 and main[0].style != "danger" and not main[0].role:
        return press(turn.context, main[0].code)
    if offered and (main == marked != [] or not turn.recent.at_list):
        return say("Tap the one that you mean", buttons=tuple(marked or offered)[:5], follows=True)
    if shown.it().rows and not shown.choices:
        return run("rate", place=turn.reference(shown.it().rows[0]), follows=True)
    return say("What would you like?", "Name a place by its number, or tell me what to look for.")


def no(turn: Turn) -> Call:
    """After a list, a bare no turns it down."""
    turns_down = turn.recent.page and turn.recent.at_list and not turn.message.affirms
    return lists.more(turn) if turns_down else say(_LINES["keep"])


ROUTES: dict[str, Callable[[Turn], Call]] = {
    **dict.fromkeys(_LINES, _line),
    **{route.__name__: route for route in (greeting, chatter, unclear, off_topic, yes, no)},
}
