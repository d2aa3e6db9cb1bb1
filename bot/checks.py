"""Checking the settings and the data folder, for `forkcast doctor` and `forkcast run`."""

import os
import shutil
import sys
from collections.abc import Callable, Iterator
from contextlib import closing

from bot.core.findings import Finding
from bot.settings import ENV_FILE, Settings, unknown_variables
from engine.core.errors import ForkcastError
from engine.core.text import fold
from engine.recommender import Recommender
from engine.sources.registry import SOURCES
from engine.store import backups, catalogue, generations, members_file
from engine.store.catalogue_schema import CatalogueInfo

_MEGABYTE = 1_000_000
_SPARE_BYTES = 100 * _MEGABYTE


def check_folder(settings: Settings, serving: bool = False) -> Iterator[Finding]:
    """A bot that is `serving` has already opened the model and the members database."""
    yield _attempt("Settings", _settings, settings)
    if awaits_import(settings):
        yield Finding(True, "Catalogue", f"None yet. `forkcast run` imports {settings.town}.")
    else:
        yield (found := _attempt("Catalogue", _catalogue, settings))
        if found.ok:
            if settings.town:
                yield _attempt("Town", _town, settings)
            if not serving:
                yield _attempt("Model", _model, settings)
            yield _attempt("Disk", _disk, settings)
    if not serving:
        yield _attempt("Members", _members, settings)


def awaits_import(settings: Settings) -> bool:
    """Whether to import FORKCAST_TOWN. Damaged data counts as data: it may be another town's."""
    return settings.town is not None and generations.is_empty(settings.data)


def _attempt(subject: str, check: Callable[[Settings], str], settings: Settings) -> Finding:
    """A check describes what it found, or raises the cause and the remedy."""
    try:
        return Finding(True, subject, check(settings))
    except ForkcastError as error:
        return Finding(False, subject, str(error))
    except OSError as error:
        return Finding(False, subject, str(error), "Check its owner and permissions.")


def _settings(settings: Settings) -> str:
    if unknown := unknown_variables():
        raise ForkcastError(f"Forkcast has no setting {', '.join(unknown)}. Check the spelling.")
    if sys.platform != "win32" and ENV_FILE.is_file() and ENV_FILE.stat().st_mode & 0o007:
        note = f" Other users can read {ENV_FILE}: `chmod 600 {ENV_FILE}` stops that."
    else:
        note = ""
    return f"Prefix {settings.prefix}, model {settings.model}, data in {settings.data}.{note}"


def _catalogue(settings: Settings) -> str:
    info = _info(settings)
    dated = f", up to {info.data_date}" if info.data_date else ""
    return f"{info.places:,} places and {info.ratings:,} ratings{dated}."


def restrictions(settings: Settings) -> list[str]:
    """The terms of the imported sources that may not be shown to the public."""
    try:
        names = _info(settings).sources
    except (ForkcastError, OSError):
        return []  # The check of the catalogue says why.
    return [SOURCES[name].terms for name in names if SOURCES[name].restricted]


def _town(settings: Settings) -> str:
    """By its names alone: looking it up would load every town in the world."""
    town = _info(settings).town
    if town:
        short = town.label.rpartition(",")[0]
        names = (town.typed, town.name, town.label, short, f"{short} {town.us_state}")
        if fold(settings.town or "") in map(fold, names):
            return f"{town.label}."
    held = f"of {town.label}" if town else "from files"
    raise ForkcastError(
        f'FORKCAST_TOWN is "{settings.town}", but the data is {held}, and is kept. '
        f'To replace it, run `forkcast import --town "{settings.town}" --replace`.'
    )


def _model(settings: Settings) -> str:
    with closing(generations.load(settings.data, Recommender)) as recommender:
        return f"Trained {recommender.trained.info.trained_at.astimezone():%Y-%m-%d %H:%M}."


def _disk(settings: Settings) -> str:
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


def _members(settings: Settings) -> str:
    if not members_file.version(settings.data):
        return "None yet. The database is created when the bot first starts."
    return f"The database is sound. Backups: {len(backups.listed(settings.data))}."


def _info(settings: Settings) -> CatalogueInfo:
    return generations.load(settings.data, lambda served: catalogue.read_info(served.catalogue))
