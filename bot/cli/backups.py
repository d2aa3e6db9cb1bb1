"""Subcommands that copy the members database and bring a copy back."""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.options import DataOption
from bot.cli.output import show


def backup(
    target: Annotated[
        Path | None, typer.Argument(metavar="[PATH]", help="A new file, or a folder.")
    ] = None,
    data: DataOption = None,
) -> None:
    """Copy the members database. Safe while the bot runs."""
    from bot.settings import load_settings
    from engine.store.members_file import back_up

    show(str(back_up(load_settings(data).data, target)))


def restore(
    source: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="A backup; else the newest good one.")
    ] = None,
    data: DataOption = None,
) -> None:
    """Replace the members database with a backup. Stop the bot first."""
    from bot.settings import load_settings
    from engine.store.restore import restore as restore_members

    restored = restore_members(load_settings(data).data, source)
    show(f"Restored {restored.backup}", f"It holds: {restored.contents}.", *restored.notes)
    if restored.saved is not None:
        show(f"The database that it replaced is saved as {restored.saved}")
