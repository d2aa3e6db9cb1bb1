"""Which catalogue and model are being served, and the one step that switches to others.

Files are numbered and never rewritten, because Windows cannot replace a file that is open. A small
pointer file names the pair in use, so replacing it switches both at once.
"""

import re
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from engine.core.errors import ForkcastError
from engine.store.disk import OWNER_ONLY, make_private_folder, publish, seal

T = TypeVar("T")

_FOLDER = "generations"
_POINTER = "CURRENT"
_NUMBERED = re.compile(r"(?:catalogue|model)-(\d+)")
_POINTER_TEXT = re.compile(r"(catalogue-\d+\.db)\s+(model-\d+\.db)\s*")


@dataclass(frozen=True, slots=True)
class Generation:
    """A catalogue and the model that was trained on it."""

    catalogue: Path
    model: Path


class RebuildRunning(ForkcastError):
    """Another process holds the right to write a new generation."""


def current(folder: Path) -> Generation:
    """The generation to serve."""
    generation = find(folder)
    if generation is not None:
        return generation
    if not is_empty(folder):
        raise ForkcastError(
            f"{folder / _FOLDER / _POINTER} is damaged. Run `forkcast import PATH` again; "
            "members' ratings are not affected."
        )
    raise no_data(folder)


def is_empty(folder: Path) -> bool:
    """Whether no import has ever finished here."""
    return not (folder / _FOLDER / _POINTER).exists()


def no_data(folder: Path) -> ForkcastError:
    return ForkcastError(
        f'There is no data in {folder} yet. Run `forkcast import --town "Your Town"` or '
        "`forkcast import PATH`, or try the demo city with `forkcast demo`."
    )


def find(folder: Path) -> Generation | None:
    """The generation to serve, if there is one."""
    home = folder / _FOLDER
    try:
        names = _POINTER_TEXT.fullmatch((home / _POINTER).read_text("ascii", errors="replace"))
    except (FileNotFoundError, NotADirectoryError):
        return None
    return Generation(home / names[1], home / names[2]) if names else None


def load(folder: Path, read: Callable[[Generation], T]) -> T:
    """Read the current generation, starting again if a rebuild removes it meanwhile."""
    while True:
        generation = current(folder)
        try:
            return read(generation)
        except ForkcastError:
            if find(folder) == generation:
                raise


@contextmanager
def drafting(folder: Path, wait: bool = False) -> Iterator[Generation]:
    """The sole right to write a generation, and unused paths for its files.

    Whatever has not been switched to is removed afterwards, as is what a killed rebuild left.
    """
    home = folder / _FOLDER
    make_private_folder(home)
    with _lock(folder, wait):
        used = [name[1] for _, name in _numbered_files(folder)]
        # A served file may have been deleted, and a running bot knows a generation by its names.
        used += _NUMBERED.findall(served.model.name) if (served := find(folder)) else []
        number = 1 + max(map(int, used), default=0)
        _remove_leftovers(folder)
        try:
            yield Generation(home / f"catalogue-{number}.db", home / f"model-{number}.db")
        finally:
            _remove_leftovers(folder)


def switch(folder: Path, generation: Generation) -> None:
    """Serve `generation` from now on. Call it while `drafting`."""
    served = find(folder)
    if served is None or served.catalogue != generation.catalogue:
        seal(generation.catalogue)
    seal(generation.model)
    pointer = folder / _FOLDER / _POINTER
    draft = pointer.with_suffix(".new")
    draft.write_text(f"{generation.catalogue.name}\n{generation.model.name}\n", "ascii")
    # Windows refuses for the instant in which another process is reading the pointer.
    for _ in range(20):
        with suppress(PermissionError):
            return publish(draft, pointer)
        time.sleep(0.05)
    return publish(draft, pointer)


def tidy(folder: Path) -> None:
    """Remove superseded files and those of a killed rebuild, unless a rebuild is running."""
    if _leftovers(folder):
        with suppress(RebuildRunning), _lock(folder, wait=False):
            _remove_leftovers(folder)


def _lock(folder: Path, wait: bool) -> AbstractContextManager[object]:
    """The operating system lets go of it when its holder dies."""
    try:
        return FileLock(folder / _FOLDER / "rebuild.lock", mode=OWNER_ONLY).acquire(blocking=wait)
    except Timeout:
        raise RebuildRunning(
            f"Another import or retrain is running in {folder}. Try again when it has finished."
        ) from None


def _remove_leftovers(folder: Path) -> None:
    for path in _leftovers(folder):
        # On Windows a bot may still have it open; it goes once that bot has switched.
        with suppress(OSError):
            path.unlink()


def _leftovers(folder: Path) -> list[Path]:
    """Journals and further models share the fate of the file that they are named after."""
    served = find(folder)
    kept = (served.catalogue.stem, served.model.stem) if served else ()
    return [path for path, name in _numbered_files(folder) if name[0] not in kept]


def _numbered_files(folder: Path) -> list[tuple[Path, re.Match[str]]]:
    names = ((path, _NUMBERED.search(path.name)) for path in folder.glob(f"{_FOLDER}/*"))
    return [(path, name) for path, name in names if name]
