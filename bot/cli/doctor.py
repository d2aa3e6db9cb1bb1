"""`forkcast doctor`: checking a set-up without changing it."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import closing
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from bot.cli.options import DataOption
from bot.cli.output import show
from bot.core.findings import Finding
from engine.core.errors import ForkcastError

if TYPE_CHECKING:
    from bot.settings import Settings

_MEGABYTE = 1_000_000
_SPARE_BYTES = 100 * _MEGABYTE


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
    from bot.discord.doctor import check_discord
    from bot.settings import load_settings

    try:
        settings = load_settings(data)
    except ForkcastError as error:
        yield Finding(False, "Settings", str(error))
        return
    yield _attempt("Settings", _settings, settings)
    yield (catalogue := _attempt("Catalogue", _catalogue, settings))
    if catalogue.ok:
        yield _attempt("Model", _model, settings)
        yield _attempt("Disk", _disk, settings)
    yield _attempt("Members", _members, settings)
    yield from check_discord(settings, _restrictions(settings) if catalogue.ok else ())


def _attempt(subject: str, check: Callable[["Settings"], str], settings: "Settings") -> Finding:
    """A check describes what it found, or raises the cause and the remedy."""
    try:
        return Finding(True, subject, check(settings))
    except ForkcastError as error:
        return Finding(False, subject, str(error))
    except OSError as error:
        return Finding(False, subject, str(error), "Check its owner and permissions.")


def _settings(settings: "Settings") -> str:
    from bot.settings import ENV_FILE, unknown_variables

    if unknown := unknown_variables():
        raise ForkcastError(f"Forkcast has no setting {', '.join(unknown)}. Check the spelling.")
    if sys.platform != "win32" and ENV_FILE.is_file() and ENV_FILE.stat().st_mode & 0o007:
        note = f" Other users can read {ENV_FILE}: `chmod 600 {ENV_FILE}` stops that."
    else:
        note = ""
    return f"Prefix {settings.prefix}, model {settings.model}, data in {settings.data}.{note}"


def _catalogue(settings: "Settings") -> str:
    from engine.store import catalogue, generations

    info = catalogue.read_info(generations.current(settings.data).catalogue)
    dated = f", up to {info.data_date}" if info.data_date else ""
    return f"{info.places:,} places and {info.ratings:,} ratings{dated}."


def _restrictions(settings: "Settings") -> list[str]:
    """The terms of the imported sources that may not be shown to the public."""
    from engine.sources.registry import SOURCES
    from engine.store import catalogue, generations

    names = catalogue.read_info(generations.current(settings.data).catalogue).sources
    return [SOURCES[name].terms for name in names if SOURCES[name].restricted]


def _model(settings: "Settings") -> str:
    from engine.recommender import Recommender
    from engine.store import generations

    with closing(generations.load(settings.data, Recommender)) as recommender:
        return f"Trained {recommender.trained.info.trained_at.astimezone():%Y-%m-%d %H:%M}."


def _disk(settings: "Settings") -> str:
    from engine.store import generations

    if not os.access(settings.data, os.W_OK):
        raise ForkcastError(f"{settings.data} is not writable. Run Forkcast as its owner.")
    free = shutil.disk_usage(settings.data).free
    needed = generations.current(settings.data).model.stat().st_size + _SPARE_BYTES
    detail = f"{free // _MEGABYTE:,} MB free."
    if free < needed:
        raise ForkcastError(
            f"{detail} A retrain needs {needed // _MEGABYTE:,} MB: free some space."
        )
    return detail


def _members(settings: "Settings") -> str:
    from engine.store import backups, members_file

    if not members_file.version(settings.data):
        return "None yet. The database is created when the bot first starts."
    return f"The database is sound. Backups: {len(backups.listed(settings.data))}."
