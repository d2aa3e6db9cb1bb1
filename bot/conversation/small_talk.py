"""Messages that ask for no place. The search and the places shown stay as they were."""

from collections.abc import Callable

from bot.conversation import lists
from bot.conversation.calls import Call, Turn, press, run, say
from bot.views.wording import clip
from engine.language.translation import mark, tr

_LINES = {
    "thanks": mark("You are welcome. Tell me how it was, and I will learn your taste"),
    "accept": mark("Enjoy it! Tell me how it was, and I will learn your taste"),
    "bye": mark("Bye, and eat well"),
    # Translators: The quoted words must be ones that the bot reads in your language.
    "complaint": mark(
        "Sorry. Say what was off, such as “cheaper” or “not pizza”, and I will retry"
    ),
    "identity": mark("I am a bot, and I find places to eat"),
    "keep": mark("All right, nothing changed"),
}


def _line(turn: Turn) -> Call:
    return say(tr(_LINES[turn.message.act]))


def _next_step(turn: Turn) -> str:
    if turn.recent.subject:
        return tr(
            "Anything else about {name}, or shall I look further?",
            name=clip(turn.recent.subject[1], 40),
        )
    if turn.recent.page:
        return tr("Shall I change the search, or tell you about one of these?")
    return tr("What are you hungry for?")


def _ask(turn: Turn, opening: str, *notes: str) -> Call:
    best = turn.context.action(tr("My best bets"), "find", style="primary")
    buttons = () if turn.recent.page or turn.recent.subject else (best,)
    return say(f"{opening} {_next_step(turn)}", *notes, buttons=buttons, follows=bool(not buttons))


def greeting(turn: Turn) -> Call:
    return _ask(
        turn, tr("Hello!"), tr("Name a cuisine, a dish, a mood or a place, in your own words.")
    )


def chatter(turn: Turn) -> Call:
    return _ask(turn, tr("All right."))


def unclear(turn: Turn) -> Call:
    if word := turn.message.detail:
        return _ask(turn, tr("I know no place or dish called “{word}”.", word=clip(word, 40)))
    return _ask(turn, tr("I did not follow that."))


def off_topic(turn: Turn) -> Call:
    return _ask(turn, tr("I only know about places to eat."))


def yes(turn: Turn) -> Call:
    """Take up what was offered: the main button, the only choice, or a search's first place."""
    offered, shown = turn.recent.offered, turn.shown
    marked = [action for action in offered if action.style in ("primary", "chosen")]
    main = [action for action in marked or offered if action.role != "aside"]
    if turn.message.closed and len(main) == 1 and main[0].style != "danger" and not main[0].role:
        return press(turn.context, main[0].code)
    if offered and (main == marked != [] or not turn.recent.at_list):
        return say(
            tr("Tap the one that you mean"), buttons=tuple(marked or offered)[:5], follows=True
        )
    if shown.it().rows and not shown.choices:
        return run("rate", place=turn.reference(shown.it().rows[0]), follows=True)
    return say(
        tr("What would you like?"), tr("Name a place by its number, or tell me what to look for.")
    )


def no(turn: Turn) -> Call:
    """After a list, a bare no turns it down."""
    turns_down = turn.recent.page and turn.recent.at_list and not turn.message.affirms
    return lists.more(turn) if turns_down else say(tr(_LINES["keep"]))


ROUTES: dict[str, Callable[[Turn], Call]] = {
    **dict.fromkeys(_LINES, _line),
    **{route.__name__: route for route in (greeting, chatter, unclear, off_topic, yes, no)},
}
