from tests.bot.commands.conftest import ana, app, bo, clock, settings

__all__ = ["ana", "app", "bo", "clock", "settings"]
