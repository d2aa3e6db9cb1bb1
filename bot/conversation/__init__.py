"""From a free message, and what came before it, to a command and its arguments."""

from bot.conversation.routing import Call, understand

__all__ = ["Call", "understand"]
