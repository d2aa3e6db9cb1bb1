"""A data folder that a benchmark may change."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from engine.language import derived
from engine.store import generations
from engine.store.disk import seal


@contextmanager
def copy_of(data: Path) -> Iterator[Path]:
    """A temporary data folder with this one's catalogue and model, and no members."""
    served = generations.current(data).catalogue.parent
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "data")
        shutil.copytree(served, folder / served.name)
        if (data / derived.FOLDER).is_dir():
            shutil.copytree(data / derived.FOLDER, folder / derived.FOLDER)
        for path in folder.rglob("*.db"):
            seal(path)  # Or the copy would reach the disk in the middle of the timing.
        yield folder
