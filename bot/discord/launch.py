"""Running the bot: the application's process, and then the connection to Discord."""

import logging
import signal

from bot.processes import run_until
from bot.remote.proxy import RemoteApp
from bot.settings import Settings

log = logging.getLogger(__name__)


def run(settings: Settings) -> None:
    """Serve until SIGTERM or Ctrl-C. ForkcastError if the bot cannot start or go on."""
    # Below this level discord.py logs session ids, and at DEBUG whole messages.
    logging.getLogger("discord").setLevel(logging.WARNING)
    run_until(_serve(settings), signal.SIGINT, signal.SIGTERM)
    log.info("Stopped.")


async def _serve(settings: Settings) -> None:
    async with RemoteApp.start() as app:
        # Only now, so that both processes do their slow imports at the same time.
        from bot.discord import connection, portal

        portal.token(settings)
        await connection.serve(app, settings)
