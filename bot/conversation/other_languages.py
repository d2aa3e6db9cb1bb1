"""A free message that is not in English: read through its gloss, and never guessed at."""

from dataclasses import replace

from bot.conversation.calls import Call, say
from bot.core.context import Context
from engine.language.gloss import Gloss, Naming, typed_ending
from engine.language.translation import tr
from engine.reading.dialogue import Message
from engine.reading.statements.grammar import Statement


def unread(context: Context, reason: str) -> Call:
    best = context.action(tr("My best bets"), "find", style="primary")
    return say(reason, buttons=(best, context.action(tr("Help"), "help")))


def as_meant(message: Message, text: str, glossed: Gloss, code: str, naming: Naming) -> Message:
    """With its notes as they were typed. A word that we do not know leaves storing to a tap."""

    def own(note: str) -> str:
        return note and typed_ending(text, note, code, naming)

    def checked(statement: Statement) -> Statement:
        note = own(statement.note)
        free = note if f": {statement.note}" in glossed.english else ""
        sure = all(word in f"{statement.place.name} {free}" for word in glossed.unknown)
        place = replace(statement.place, certain=statement.place.certain and sure)
        return replace(statement, note=note, place=place)

    statements = tuple(map(checked, message.statements))
    return replace(
        message,
        statements=statements,
        places=tuple(statement.place for statement in statements) or message.places,
        closed=message.closed and bool(statements or not glossed.unknown),
        detail=own(message.detail) if message.act == "note" else message.detail,
        also=tuple(as_meant(other, text, glossed, code, naming) for other in message.also),
    )
