"""Finding the files in folders, zips, tars and gzip streams, with nothing unpacked to disk."""

import errno
import gzip
import io
import json
import os
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO, Any

from charset_normalizer import from_bytes

from engine.core.errors import ForkcastError
from engine.language.translation import tr
from engine.sources.records import cut_short

HEAD_BYTES = 1 << 16
MAX_ARCHIVE_DEPTH = 4
BLOCK = 1 << 21

try:
    from isal import igzip_threaded, isal_zlib

    _open_gzip: Any = partial(igzip_threaded.open, block_size=BLOCK)
    _GzipError: Any = isal_zlib.error
except ImportError:  # It has no build for Windows on ARM.
    _open_gzip, _GzipError = gzip.open, zlib.error

GZIP, _ZIP = b"\x1f\x8b", b"PK\x03\x04"
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_WORKBOOK_NAMES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_WORKBOOK_PART = re.compile(
    rb"PK\x03\x04.{26}(xl/|mimetypeapplication/vnd.oasis.opendocument.spreadsheet)"
    rb"|W\0o\0r\0k\0b\0o\0o\0k",
    re.DOTALL,
)
_KML = re.compile(r"\s*(<[?!][^<]*)*<(\w+:)?kml\b")
_OTHER_PROGRAMS = {"[Content_Types].xml", "META-INF/manifest.xml", "Index/Document.iwa"}
"""Parts of documents that are zips, and are not to be searched for data."""
_ENCODINGS = ["utf_8", "utf_32", "utf_16", "cp1252", "utf_16_le", "utf_16_be", "latin_1"]
_LEGACY_NAMES = {"cp1252": "Windows-1252", "latin_1": "Latin-1"}
_ENCODING_SAMPLE = 1 << 24
_JSON = re.compile(r'\s*(\{|\[\s*[\[{\]])|.*\n\s*\{\s*"')
_JSON_FIELD = re.compile(r'"([\w ]+)"\s*:')
_DAMAGE: Any = (
    EOFError,
    NotImplementedError,  # What zipfile makes of a garbled version number.
    gzip.BadGzipFile,
    _GzipError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


@dataclass(frozen=True, slots=True)
class Stream:
    """One file's bytes, decompressed, to be read once from the start."""

    name: str
    head: bytes
    """Its first bytes, which `content` still holds."""
    content: IO[bytes]

    @classmethod
    @contextmanager
    def open(cls, name: str, raw: Any) -> Iterator["Stream"]:
        """Wrap a binary file object, looking through gzip whatever the name says.

        With isal, gzip is decompressed on another core, a little ahead of the reader.
        """
        with ExitStack() as stack:
            for _ in range(MAX_ARCHIVE_DEPTH):
                content = io.BufferedReader(raw, HEAD_BYTES)
                head = content.peek(HEAD_BYTES)
                if not head.startswith(GZIP):
                    yield cls(name, head, content)
                    return
                raw = stack.enter_context(_open_gzip(content))
        raise too_deep(name)

    @classmethod
    def of(cls, name: str, content: bytes) -> "Stream":
        return cls(name, content[:HEAD_BYTES], io.BytesIO(content))

    @property
    def is_tar(self) -> bool:
        return self.head[257:262] == b"ustar"

    @property
    def is_zip(self) -> bool:
        return self.head.startswith(_ZIP)

    @property
    def is_workbook(self) -> bool:
        """Whether this is a file of Excel or OpenDocument. Most of those are zips."""
        name = self.name.lower()
        return self.head.startswith((_ZIP, _OLD_OFFICE)) and (
            name.endswith(_WORKBOOK_NAMES)
            or (not name.endswith(".zip") and bool(_WORKBOOK_PART.search(self.head)))
        )

    @property
    def is_kml(self) -> bool:
        """Whether this is a map from Google Earth or My Maps. KMZ is KML in a zip."""
        if self.is_zip:
            return self.name.lower().endswith(".kmz") or self.head[30:37] == b"doc.kml"
        return bool(_KML.match(self.opening))

    @property
    def json_encoding(self) -> str:
        return json.detect_encoding(self.head)

    @property
    def opening(self) -> str:
        """The head as text, for telling what kind of file this is."""
        return self.head.decode(self.json_encoding, "replace")

    @property
    def is_json(self) -> bool:
        return bool(_JSON.match(self.opening))

    @property
    def json_fields(self) -> set[str]:
        """The names of the fields in the head, at any depth. Empty if it is not JSON."""
        return set(_JSON_FIELD.findall(self.opening)) if self.is_json else set()

    def json_text(self) -> io.TextIOWrapper:
        return io.TextIOWrapper(self.content, self.json_encoding, newline="")

    def text(self, note: Callable[[str], None] | None = None) -> io.TextIOWrapper:
        """The content of a table or a web page, in the encoding that its first 16 MB show."""
        content = io.BufferedReader(_Counted(self.content), _ENCODING_SAMPLE)
        encoding = text_encoding(content.peek())
        if note and encoding in _LEGACY_NAMES:
            note(
                tr("It is not UTF-8, and was read as {encoding}.", encoding=_LEGACY_NAMES[encoding])
            )
        return io.TextIOWrapper(content, encoding, newline="")


def text_encoding(start: bytes) -> str:
    """The first of the encodings that spreadsheets write in which `start` makes sense."""
    if len(start) % 4096 == 0:  # Cut from a longer file, perhaps in the middle of a character.
        end = start.rfind(b"\n")
        start = start[: end + end % 2] if end > 0 else start
    matches = from_bytes(start, cp_isolation=_ENCODINGS, threshold=0.6, preemptive_behaviour=False)
    found = {name for match in matches for name in match.could_be_from_charset}
    encoding = min(found, key=_ENCODINGS.index, default="utf_8")
    return "utf_8_sig" if encoding == "utf_8" else encoding


@dataclass(frozen=True, slots=True)
class StoredFile:
    """A file on disk or in a zip. Unlike a member of a tar, it can be opened at any time."""

    name: str
    size: int
    """As stored, which is what `open` reports progress in."""
    named: bool
    """The operator named this very file, so it cannot be a stray."""
    opener: Callable[[], AbstractContextManager[IO[bytes]]]

    @contextmanager
    def open(self) -> Iterator[tuple[Stream, Callable[[], int]]]:
        """The content, and a function that tells how many stored bytes have been read."""
        with reading(self.name), self.opener() as raw:
            counted = _Counted(raw)
            with Stream.open(self.name, counted) as stream:
                yield stream, lambda: counted.count


class _Counted(io.RawIOBase):
    """Counts bytes as they pass, and leaves the file open when it is closed itself.

    Asking the file for its position would wait for the thread that is reading it.
    """

    def __init__(self, raw: Any) -> None:
        self._raw = raw
        self.count = 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        size: int = self._raw.readinto(buffer)
        self.count += size
        return size


@contextmanager
def reading(name: str) -> Iterator[None]:
    """Turn whatever goes wrong with a file's bytes into a message that names it."""
    try:
        yield
    except _DAMAGE as error:
        raise cut_short(name, error) from error
    except UnicodeDecodeError as error:
        raise ForkcastError(
            tr(
                "{file} is not text in UTF-8, UTF-16, Windows-1252 or Latin-1 throughout. "
                'Save it again as UTF-8 (in a spreadsheet, "CSV UTF-8").',
                file=name,
            )
        ) from error
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise  # These come from writing what was read.
        cause = error.strerror or error
        raise ForkcastError(f"Cannot read {name}: {cause}. Check the path.") from error


def find_files(paths: Sequence[Path], stack: ExitStack) -> list[StoredFile]:
    """Every file under `paths`, each once. Zips stay open for as long as `stack` does."""
    files: dict[Path, tuple[Path, bool]] = {}
    for path in paths:
        for file in _walk(path) if path.is_dir() else [path]:
            files.setdefault(file.resolve(), (file, file == path))
    found = []
    for file, named in files.values():
        name = file.as_posix()
        with reading(name):
            with file.open("rb") as raw:
                start = Stream.of(name, raw.read(HEAD_BYTES))
            if start.is_zip and not start.is_workbook and not start.is_kml:
                archive = stack.enter_context(zipfile.ZipFile(file))
                if _OTHER_PROGRAMS.isdisjoint(archive.namelist()):
                    found += zip_files(name, archive)
                    continue
            found.append(StoredFile(name, file.stat().st_size, named, partial(_open, file)))
    return found


def check_paths(paths: Sequence[Path]) -> None:
    """Refuse a path that is not there."""
    for path in paths:
        with reading(path.as_posix()):
            path.stat()


def zip_files(name: str, archive: zipfile.ZipFile) -> list[StoredFile]:
    return [
        StoredFile(f"{name}/{info.filename}", info.file_size, False, partial(unzip, archive, info))
        for info in sorted(archive.infolist(), key=lambda info: info.filename)
        if not info.is_dir() and not is_hidden(info.filename)
    ]


def tar_members(stream: Stream, depth: int = 1) -> Generator[Stream, None, None]:
    """The files of a tar, in the order stored. Each is gone once the next is asked for."""
    if depth > MAX_ARCHIVE_DEPTH:
        raise too_deep(stream.name)
    with tarfile.open(fileobj=stream.content, mode="r|", bufsize=BLOCK) as archive:
        for info in archive:
            if info.isfile() and not is_hidden(info.name):
                name = f"{stream.name}/{PurePosixPath(info.name)}"
                with Stream.open(name, archive.extractfile(info)) as member:
                    yield from tar_members(member, depth + 1) if member.is_tar else [member]
        # tarfile takes a missing header for the end, but a whole tar ends in a block of zeros.
        if archive.fileobj.tell() < archive.offset + tarfile.BLOCKSIZE:
            raise cut_short(stream.name, "it ends between two of its files")
    # The checksums of gzip and zip are only compared at the very end.
    while stream.content.read(BLOCK):
        pass


def _walk(folder: Path) -> Iterator[Path]:
    for parent, folders, names in os.walk(folder):
        if "generations" in folders and Path(parent, "generations", "rebuild.lock").exists():
            # A data folder, where operators also keep their files. What Forkcast put there is not.
            folders[:] = [name for name in folders if name not in ("generations", "downloads")]
        folders[:] = sorted(name for name in folders if not is_hidden(name))
        files = (Path(parent, name) for name in sorted(names) if not is_hidden(name))
        yield from (file for file in files if file.is_file())


def _open(file: Path) -> IO[bytes]:
    return file.open("rb")


def unzip(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(info)
    except (RuntimeError, ValueError) as error:
        raise ForkcastError(
            tr(
                "{file} is damaged, locked by a password, or packed by an unusual method. "
                "Unpack the zip and use the files inside it.",
                file=info.filename,
            )
        ) from error


def is_hidden(name: str) -> bool:
    """Whether a system or an office program left this file, or it is one of our databases."""
    if name.endswith((".db", ".db-wal", ".db-shm", ".db.partial")):
        return True
    parts = (part for part in PurePosixPath(name).parts if part != "..")
    return any(part.startswith((".", "~$", "__MACOSX")) for part in parts)


def refuse_kml(name: str) -> ForkcastError:
    return ForkcastError(
        tr(
            "{file} is a map in KML or KMZ, which Forkcast does not read. Save its places as CSV: "
            "in Google My Maps, open the layer's menu and choose Export data, then CSV.",
            file=name,
        )
    )


def too_deep(name: str) -> ForkcastError:
    return ForkcastError(
        tr(
            "{file} is packed more than {limit} layers deep. Unpack it first.",
            file=name,
            limit=MAX_ARCHIVE_DEPTH,
        )
    )
