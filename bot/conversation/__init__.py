"""From a free message, and what came before it, to a command and its arguments."""

from bot.conversation.calls import Call
from bot.conversation.routing import understand

__all__ = ["Call", "understand"]
