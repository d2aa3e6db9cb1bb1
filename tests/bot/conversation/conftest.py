from tests.bot.commands.conftest import ana, app, bo, clock, settings, town

__all__ = ["ana", "app", "bo", "clock", "settings", "town"]
