"""Answers to questions about a place."""

from bot.core.spec import Step

COMMANDS = ()
STEPS: tuple[Step, ...] = ()
