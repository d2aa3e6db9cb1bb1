"""The record that describes a catalogue."""

from datetime import date
from pathlib import Path

import msgspec

from engine.core.selection import Selection, TableOptions, Town


class CatalogueInfo(msgspec.Struct, frozen=True):
    """Where a catalogue came from and how much it holds."""

    paths: tuple[Path, ...]
    """Absolute, so that the import can be repeated from any folder."""
    selection: Selection
    source: str | None
    """The source that every place was given, if the import overrode it."""
    sources: tuple[str, ...]
    data_date: date | None
    """The day of the newest review or tip, or else the date that a map export carries."""
    attribution: str
    """The credit that the data's licence requires wherever it is shown; often empty."""
    places: int
    reviewers: int
    ratings: int
    tables: TableOptions = msgspec.field(default_factory=TableOptions)
    units: str = "km"
    """What the country of most places uses for distances: "km" or "mi"."""
    town: Town | None = None
    """What was downloaded. The files of a download are not among `paths`."""
