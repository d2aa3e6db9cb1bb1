"""Unpacking a file that a member sent, within limits that keep any file quick to read."""

import gzip
import io
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from pathlib import PurePosixPath
from typing import IO

from engine.core.errors import ForkcastError
from engine.language.translation import mark, number, tr
from engine.sources.files import (
    GZIP,
    MAX_ARCHIVE_DEPTH,
    Stream,
    is_hidden,
    refuse_kml,
    too_deep,
    unzip,
)

MAX_MB = 10
MAX_BYTES = MAX_MB << 20
MAX_FILES = 1000
MAX_LISTS = 100
MAX_LINES = 100_000
MAX_VALUES = 1_000_000
_HEAD = 1 << 13
_ZIP_LISTING = b"PK\x01\x02"
_READABLE = (".json", ".geojson", ".html", ".csv", ".tsv", ".xlsx", ".xls", ".ods")
_EMPTY_ROW = ',;|" \t\r\n'
_FILES = mark("{file} has over {limit} files, the limit. Send only the reviews.")
_LISTS = mark("{file} has over {limit} lists, the limit. Send only the reviews.")
_LINES = mark("{file} has over {limit} lines, the limit. Send only the reviews.")
_VALUES = mark("{file} has over {limit} values, the limit. Send only the reviews.")


def decompress(name: str, content: bytes) -> Stream:
    """The content, out of any gzip. The limit on size holds for each layer."""
    for _ in range(MAX_ARCHIVE_DEPTH):
        _check_size(name, len(content))
        if not content.startswith(GZIP):
            stream = Stream.of(name, content)
            if stream.is_kml:
                raise refuse_kml(name)
            return stream
        with gzip.open(io.BytesIO(content)) as packed:
            content = packed.read(MAX_BYTES + 1)
    raise too_deep(name)


def archive_files(archive: Stream, is_wanted: Callable[[Stream], bool]) -> list[Stream]:
    """The files of a zip or tar whose first bytes are wanted. The limit holds for their sum."""
    wanted, total = [], 0
    for path, file in _tar_files(archive) if archive.is_tar else _zip_files(archive):
        name = f"{archive.name}/{PurePosixPath(path)}"
        with file:
            head = file.read(_HEAD)
            if is_wanted(Stream.of(name, head)):
                content = head + file.read(MAX_BYTES)
                total += len(content)
                _check_size(archive.name, total)
                wanted.append(Stream.of(name, content))
        if len(wanted) > MAX_LISTS:
            raise _too_many(_LISTS, archive.name, MAX_LISTS)
    return wanted


class TextLimits:
    """Counts the lines and values in all the text of one upload."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._lines = self._values = 0

    def admit(self, text: str, is_table: bool) -> str:
        """`text`, if it is within the limits. A table loses the empty rows at its end."""
        if is_table:
            end = len(text.rstrip(_EMPTY_ROW))
            breaks = (at for mark in "\r\n" if (at := text.find(mark, end)) >= 0)
            end = min(breaks, default=len(text))
            if text.count('"', 0, end) % 2 == 0:  # Otherwise the last cell has several lines.
                text = text[:end]
            self._lines += text.count("\n") + text.count("\r") - text.count("\r\n")
        self._values += sum(map(text.count, ",;|\t" if is_table else ",[{<"))
        if self._lines > MAX_LINES:
            raise _too_many(_LINES, self._name, MAX_LINES)
        if self._values > MAX_VALUES:
            raise _too_many(_VALUES, self._name, MAX_VALUES)
        return text


def _tar_files(stream: Stream) -> Iterator[tuple[str, IO[bytes]]]:
    with tarfile.open(fileobj=stream.content, mode="r:") as archive:
        for seen, info in enumerate(archive, 1):
            if seen > MAX_FILES:
                raise _too_many(_FILES, stream.name, MAX_FILES)
            if info.isfile() and _may_hold_ratings(info.name):
                yield info.name, archive.extractfile(info) or io.BytesIO()


def _zip_files(stream: Stream) -> Iterator[tuple[str, IO[bytes]]]:
    content = stream.content.read()
    if content.count(_ZIP_LISTING) > MAX_FILES:
        raise _too_many(_FILES, stream.name, MAX_FILES)
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        for info in sorted(archive.infolist(), key=lambda info: info.filename):
            # zipfile cannot stop part-way through a file packed by the rarer methods.
            if _may_hold_ratings(info.filename) and info.compress_type <= zipfile.ZIP_DEFLATED:
                yield info.filename, unzip(archive, info)


def _may_hold_ratings(name: str) -> bool:
    return name.lower().endswith(_READABLE) and not is_hidden(name)


def _check_size(name: str, size: int) -> None:
    if size > MAX_BYTES:
        raise ForkcastError(
            tr(
                "{file} is over the limit of {limit} MB. Send only the reviews.",
                file=name,
                limit=MAX_MB,
            )
        )


def _too_many(message: str, name: str, limit: int) -> ForkcastError:
    return ForkcastError(tr(message, file=name, limit=number(limit)))
