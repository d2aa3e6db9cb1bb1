"""Answers from the member's own diary and ratings."""

from bot.conversation.calls import Call, Turn, typed


def own_question(turn: Turn) -> Call:
    return typed("diary")
