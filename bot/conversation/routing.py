"""Choosing what a free message runs."""

import re
from collections.abc import Awaitable, Callable, Mapping
from dataclasses import replace

from rapidfuzz import fuzz

from bot.conversation import habits, lists, questions, small_talk, statements
from bot.conversation.buttons import chosen
from bot.conversation.calls import Call, Turn, say, typed
from bot.conversation.command_words import command_of, fitting, last_resort
from bot.core.context import Context
from bot.core.recents import Recent
from engine.conversation.reading import read
from engine.conversation.references import Shown
from engine.core.text import fold
from engine.recommender.worker import compute

COMMANDS_ASKED_FOR = {
    **{name: name for name in ("ratings", "diary", "recap", "prefs", "start", "help")},
    **{name: name for name in ("forget", "export", "privacy", "status")},
    "wants": "want",
    "my_taste": "taste",
}
"""The intents that only ask for a command."""
ROUTES: Mapping[str, Callable[[Turn], Awaitable[Call]]] = {
    **habits.ROUTES,
    **lists.ROUTES,
    **questions.ROUTES,
    **statements.ROUTES,
    **small_talk.ROUTES,
}
_DONT = re.compile(r"\b(?:dont|do not|never) (?:\w+ )?(?:delete|erase|wipe|forget|export|undo)\b")
_LIKE_THE_NAME = 75


async def understand(context: Context, line: str) -> Call:
    recent = context.services.recents.of(context.request)
    call = await _call(context, line, recent)
    if recent.private and call.follows:
        return call.in_private()
    return call


async def _call(context: Context, line: str, recent: Recent) -> Call:
    command = command_of(line)
    if command and (call := await fitting(context, *command)):
        return call
    if call := chosen(context, line, recent):
        return call

    def turn_of() -> Turn:
        shown = _shown(context, recent)
        return Turn(
            context, line, read(context.finder.scope(context.asker), line, shown), recent, shown
        )

    turn = await compute(turn_of)
    intent = turn.reading.intent
    if command and (call := last_resort(turn, *command)):
        return call
    if intent in ("forget", "export", "undo") and _DONT.search(turn.rest):
        return say("All right, nothing changed")
    if intent in COMMANDS_ASKED_FOR:
        return typed(COMMANDS_ASKED_FOR[intent])
    if intent == "search" and (call := questions.about_the_subject(turn)):
        return call
    call = questions.same_again(turn) or await ROUTES[intent](turn)
    seen = {*turn.shown.numbered.values(), turn.shown.subject}
    if any(seen.intersection(named.rows) for named in turn.reading.places):
        return replace(call, follows=True)
    return call


def _shown(context: Context, recent: Recent) -> Shown:
    """A list that was asked for by name, or has one place, is about its first place."""
    shown = recent.shown(context.view)
    if shown.subject is not None or not shown.page:
        return shown
    first, text = shown.page[0], recent.search.text if recent.search else ""
    if fuzz.partial_ratio(fold(text), fold(context.view.place(first).name)) >= _LIKE_THE_NAME:
        named = context.finder.name(text, context.asker)
        if first in named.rows[: named.tied] and named.grade != "loose" and not named.ordinary:
            rivals = () if named.certain else (*named.rows[: named.tied], *shown.page)
            others = tuple(row for row in dict.fromkeys(rivals) if row != first)
            return replace(shown, subject=first, rivals=others)
    return replace(shown, subject=first) if len(shown.page) == 1 else shown
