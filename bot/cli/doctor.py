"""`forkcast doctor`: checking a set-up without changing it."""

from collections.abc import Iterator
from pathlib import Path

import typer

from bot.cli.options import DataOption
from bot.cli.output import show
from bot.core.findings import Finding
from engine.core.errors import ForkcastError


def doctor(data: DataOption = None) -> None:
    """Check the set-up, and print the invite link."""
    healthy = True
    for finding in _findings(data):
        show(f"{'ok' if finding.ok else 'FAIL':4}  {finding.subject:12} {finding.detail}")
        if finding.remedy:
            show(f"{'':18} {finding.remedy}")
        healthy &= finding.ok
    if not healthy:
        raise typer.Exit(1)


def _findings(data: Path | None) -> Iterator[Finding]:
    from bot.checks import check_folder, restrictions
    from bot.discord.doctor import check_discord
    from bot.settings import load_settings

    try:
        settings = load_settings(data)
    except ForkcastError as error:
        yield Finding(False, "Settings", str(error))
        return
    yield from check_folder(settings)
    yield from check_discord(settings, restrictions(settings))
