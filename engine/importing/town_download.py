"""The downloads of one import, which replace the kept ones only if the import succeeds."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from engine.core.errors import ForkcastError
from engine.core.progress import Progress
from engine.core.selection import MAX_TOWN_RADIUS_KM, Town
from engine.core.text import fold
from engine.importing.town_lookup import find_town
from engine.sources.files import StoredFile
from engine.store.disk import make_private_folder, publish

DOWNLOADS = "downloads"
"""The folder, in the data folder, in which downloads are kept."""
_SMALLEST_RADIUS_KM = 0.1
_NAMESAKES_NAMED = 3


@dataclass(frozen=True, slots=True)
class TownRequest:
    """What the operator typed. With no name, it changes the town of the last import."""

    name: str | None = None
    radius_km: float | None = None
    google_local: bool = False


@dataclass(frozen=True, slots=True)
class Network:
    """Where downloads come from."""

    overpass_api: str
    google_local_url: str
    announce: Callable[[str], None]
    """Tells the operator something that must not wait for the summary."""
    sleep: Callable[[float], None] = time.sleep


def choose_town(request: TownRequest, last: Town | None) -> tuple[Town | None, str]:
    """The town to download, if any, and a sentence that says which it is."""
    if request.name is None and last is None:
        if request.google_local:
            raise ForkcastError('--with google-local needs a town. Add --town "Burlington, VT".')
        return None, ""
    radius = request.radius_km
    if radius is not None and not _SMALLEST_RADIUS_KM <= radius <= MAX_TOWN_RADIUS_KM:
        raise ForkcastError(
            f"A town's --radius must be from {_SMALLEST_RADIUS_KM:g} to {MAX_TOWN_RADIUS_KM:g} km. "
            "For a larger area, import an export of the map or Overture's places."
        )
    town, namesakes = (last, []) if request.name is None and last else find_town(request.name or "")
    town = replace(
        town,
        radius_km=radius or town.radius_km,
        google_local=request.google_local or town.google_local,
        typed=request.name or town.typed,
    )
    if town.google_local and not town.us_state:
        raise ForkcastError(
            f"Google Local covers only the US states, and {town.label} is in none. "
            "Import it without --with."
        )
    known_as = f" ({town.name})" if town.name not in town.label else ""
    sentence = f"Town: {town.label}{known_as}, and {town.radius_km:.3g} km around it."
    if namesakes:
        sentence += _instead_of(namesakes)
    return town, sentence


def _instead_of(namesakes: list[str]) -> str:
    others = " or ".join(
        f'"{label}"' for label in list(dict.fromkeys(namesakes))[:_NAMESAKES_NAMED]
    )
    return f" It is much the largest of that name. For another, write --town {others}."


class TownDownload:
    """A town's files. New ones wait under names that start with `draft` until `keep`."""

    def __init__(self, town: Town, folder: Path, draft: Path) -> None:
        self.files: list[StoredFile] = []
        self._town, self._home, self._draft = town, folder / DOWNLOADS, draft
        self.notes: list[str] = []
        self._name = fold(town.label).replace(" ", "-")
        self._waiting: dict[Path, Path] = {}

    def fetch(self, network: Network, progress: Progress, alone: bool) -> None:
        """`alone` says that the import has no files of the operator's to fall back on."""
        from engine.sources.downloads import overpass, state_files

        town = self._town
        if town.google_local:
            network.announce(state_files.TERMS)
        kept, new = self._paths(f"{self._name}.json")
        url = network.overpass_api
        if not overpass.download(overpass.POINTS, town, url, new, progress, network.sleep):
            nothing = (
                f"OpenStreetMap has no places to eat or drink within {town.radius_km:.3g} km of "
                f"{town.label}."
            )
            if alone and not town.google_local:
                raise ForkcastError(f"{nothing} Nothing was changed. Try a larger --radius.")
            network.announce(nothing)
        self._add(kept, new)
        if town.google_local:
            kept, new = self._paths(state_files.business_file_name(town.us_state))
            if kept.is_file():  # It has not changed since 2021.
                self._add(kept, kept)
            else:
                state_files.download_businesses(
                    town.us_state, network.google_local_url, new, progress
                )
                self._add(kept, new)
        self._fetch_lines(network, progress)

    def _fetch_lines(self, network: Network, progress: Progress) -> None:
        """Only maps need them, so the import goes on if they cannot be had."""
        from engine.sources.downloads.overpass import LINES, download
        from engine.sources.downloads.transfer import DownloadError

        kept, new = self._paths(f"{self._name}-lines.json")
        try:
            if download(LINES, self._town, network.overpass_api, new, progress, network.sleep):
                self._add(kept, new)
        except DownloadError as error:
            instead = "Maps are drawn without them."
            if kept.is_file():
                instead = "Maps keep those of the last download."
                self._add(kept, kept)
            self.notes.append(f"Roads and water were not downloaded: {error.fault}. {instead}")

    def keep(self) -> str:
        """Put the new files in place of the kept ones, and say where they are."""
        make_private_folder(self._home)
        for kept, new in self._waiting.items():
            publish(new, kept)
        return f"Kept the download in {self._home}. `forkcast import` alone refreshes it."

    def _paths(self, name: str) -> tuple[Path, Path]:
        return self._home / name, self._draft.with_name(f"{self._draft.name}.{name}")

    def _add(self, kept: Path, content: Path) -> None:
        if content != kept:
            self._waiting[kept] = content
        size = content.stat().st_size
        self.files.append(StoredFile(kept.as_posix(), size, True, lambda: content.open("rb")))
