"""Messages to a channel's open table."""

from dataclasses import replace

from bot.conversation.calls import Call, Turn, press
from bot.core.context import Context
from bot.core.open_tables import JOIN, LEAVE
from engine.reading.dialogue import Dialogue


async def with_table(context: Context, dialogue: Dialogue) -> Dialogue:
    """What a message in this channel can build on."""
    request = context.request
    return replace(dialogue, in_channel=bool(request.channel and not request.mentioned))


def at_the_table(turn: Turn) -> Call | None:
    """What a message does to the table, if it is meant for that."""
    if turn.message.act not in ("join", "leave"):
        return None
    context, step = turn.context, JOIN if turn.message.act == "join" else LEAVE
    call = press(context, context.services.tables.button(context.request, step))
    return replace(call, follows=False)
