"""Words that stand for one of the last reply's buttons or choices."""

from dataclasses import replace

from bot.conversation.calls import Call, Turn, press, typed
from bot.core.context import Context
from bot.core.recents import Recent
from engine.conversation.references import pointed_at
from engine.core.text import fold


def chosen(context: Context, line: str, recent: Recent) -> Call | None:
    """A message that is only a button's label, or picks a place from the last list."""
    text = line.strip(" .!")
    label = f"{text} ★" if text.isdecimal() else text
    safe = (action for action in recent.offered if action.style != "danger" and not action.detail)
    same = [action for action in safe if fold(action.label) == fold(label) != ""]
    if len(same) == 1:
        return press(context, same[0])
    shown = replace(recent.shown(context.view), subject=None)
    named = pointed_at(f"#{text}" if text.isdecimal() else text, shown)
    if named is None or not named.certain:
        return None
    # A list's menu comes first, has its places in order, and knows what picking one is for.
    row, place = named.rows[0], context.view.place(named.rows[0])
    choices = recent.with_list[shown.page.index(row) :] if row in shown.page else ()
    if choices and choices[0].label.startswith(place.name) and recent.at_list:
        return press(context, choices[0])
    return replace(typed("rate", f"id:{place.id}"), follows=True)


def for_place(turn: Turn, step: str) -> Call | None:
    """The last list's choice that runs `step` on the place that the message is about."""
    named, page, codes = turn.reading.places[0], turn.shown.page, turn.context.services.codes
    rows = [row for row in named.rows if row in page]
    offered = turn.recent.with_list
    choices = [a for a in offered if codes.decode(a.code)[0].partition(" ")[0] == step]
    if len(rows) != 1 or len(choices) != len(page):
        return None
    return press(turn.context, choices[page.index(rows[0])])
