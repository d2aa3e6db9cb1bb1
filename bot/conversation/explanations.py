"""Why a list, a comparison or a prediction came out as it did."""

from bot.conversation.calls import Call, Turn, run, which


def why(turn: Turn) -> Call:
    named = turn.place
    return run("why", place=turn.reference(named.rows[0])) if named.rows else which(named, "why")
