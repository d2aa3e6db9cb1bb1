"""What is slow to work out from the package's own words, kept on disk for the next start.

A file opens with a checksum of its content and of everything that it was made from. One that is
outdated, damaged or half written fails that check, and is made again.
"""

import hashlib
import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import distributions
from pathlib import Path
from typing import TypeVar

import msgspec

T = TypeVar("T")

FOLDER = "derived"
_LIBRARIES = ("anyascii", "pystemmer", "snowballstemmer", "wordfreq")
_CHECKSUM_BYTES = hashlib.sha256().digest_size

_folder: Path | None = None


def keep_in(data: Path) -> None:
    """Use this data folder from now on. Without one, nothing is kept."""
    global _folder
    _folder = data / FOLDER
    _origin()  # Now, as an upgrade may replace the files under a running bot.


def derived(name: str, kind: type[T], make: Callable[[], T]) -> T:
    """What `make` returns. It may depend only on the engine's files and on `_LIBRARIES`."""
    if _folder is None:
        return make()
    path = _folder / f"{name}.msgpack"
    with suppress(OSError), path.open("rb") as file:
        if file.read(_CHECKSUM_BYTES) == _checksum(name, content := file.read()):
            return msgspec.msgpack.decode(content, type=kind)
    content = msgspec.msgpack.encode(made := make())
    with suppress(OSError):  # A full or read-only disk costs only time.
        _folder.mkdir(mode=0o700, exist_ok=True)
        path.touch(mode=0o600)
        path.write_bytes(_checksum(name, content) + content)
    return made


def _checksum(name: str, content: bytes) -> bytes:
    checksum = hashlib.sha256(_origin() + name.encode())
    checksum.update(content)
    return checksum.digest()


@cache
def _origin() -> bytes:
    versions = [found.version for name in _LIBRARIES for found in distributions(name=name)]
    checksum = hashlib.sha256(f"{sys.version} {versions}".encode())
    for folder, _, names in sorted(os.walk(Path(__file__).parents[1])):
        for name in sorted(names):
            if name.endswith((".py", ".toml")) and not name.startswith("."):  # An editor's lock.
                checksum.update(Path(folder, name).read_bytes())
    return checksum.digest()
