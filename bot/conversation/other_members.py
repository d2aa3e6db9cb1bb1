"""A message that names another member. Its words come without the name."""

import re

from bot.commands.registry import BY_NAME
from bot.conversation.calls import Call
from bot.core.requests import Request
from bot.core.spec import Command
from engine.core.errors import ForkcastError
from engine.core.text import fold

_TOGETHER = re.compile(r"\b(?:with|we|us|lets|and (?:i|me)|me and|invite|table)\b")
_HARMLESS = ("conversation", "compare")
"""Answers and offers, which store nothing."""


def with_others(request: Request, line: str, call: Call) -> Call:
    """A search for a meal together opens a table. Nothing is stored, as it may be said of them."""
    step = call.step
    if step.name == "find" and not step.personal and _TOGETHER.search(fold(line)):
        return Call(BY_NAME["pick"], call.arguments)
    if step.name in _HARMLESS or (isinstance(step, Command) and step.takes("member")):
        return call
    raise refusal(request, "That names another member, and I can only act for you")


def refusal(request: Request, cause: str) -> ForkcastError:
    return ForkcastError(
        f"{cause}, so I did nothing. {request.prefix}taste @name compares your tastes, and "
        f"{request.prefix}pick @name invites them to a table."
    )
