"""Streaming typed records out of JSON Lines, JSON arrays and pretty-printed objects."""

import json
import re
from collections.abc import Iterator
from typing import Any, TypeVar

import msgspec
import numpy as np

from engine.core.errors import ForkcastError
from engine.language.translation import tr
from engine.sources.files import BLOCK, Stream
from engine.sources.records import MAX_LINE, MAX_LINE_MB, ReadReport, cut_short, line_too_long

MAX_DOCUMENT_MB = 200
_BATCH = 5000
_BETWEEN_RECORDS = re.compile(r"[\s,]*")
_SPREAD_OVER_LINES = re.compile(r"\s*(\[|\{\s*\n|\{[^\r\n]*\r\{)")

Record = TypeVar("Record")


def read_records(stream: Stream, kind: type[Record], report: ReadReport) -> Iterator[list[Record]]:
    """Batches of the file's records. Those that do not fit `kind` go to the report."""
    decoder = msgspec.json.Decoder(kind, strict=False)
    read = _read_multiline if _SPREAD_OVER_LINES.match(stream.opening) else _read_lines
    for batch in read(stream, decoder, report):
        report.good += len(batch)
        yield batch
    report.check()


def read_document(name: str, content: str, kind: type[Record]) -> Record:
    """A file that is one JSON value, small enough to hold whole."""
    try:
        return msgspec.json.decode(content, type=kind, strict=False)
    except RecursionError:
        raise _too_nested(name) from None
    except msgspec.ValidationError as error:
        raise ForkcastError(f"{name} has an unexpected shape ({error}). Export it again.") from None
    except msgspec.DecodeError as error:
        raise cut_short(name, error) from None


def read_documents(stream: Stream) -> list[Any]:
    """The values of a file that holds one or several, small enough to hold whole."""
    text, scan = whole_text(stream), json.JSONDecoder(parse_constant=lambda _: None).raw_decode
    values, at = [], 0
    while (gap := _BETWEEN_RECORDS.match(text, at)) and gap.end() < len(text):
        try:
            value, at = scan(text, gap.end())
        except RecursionError:
            raise _too_nested(stream.name) from None
        except ValueError as error:
            raise cut_short(stream.name, error) from None
        values.append(value)
    return values


def whole_text(stream: Stream) -> str:
    text = stream.json_text().read((MAX_DOCUMENT_MB << 20) + 1)
    if len(text) > MAX_DOCUMENT_MB << 20:
        raise ForkcastError(
            f"{stream.name} is over the limit of {MAX_DOCUMENT_MB} MB for one JSON document. "
            "Export a smaller area, or only its places to eat and drink."
        )
    return text.rstrip("\x1a")


def shape_fault(error: Exception) -> str:
    """The decoder's reason for refusing a record, without its notation."""
    return str(error).replace("`", "").replace("- at $.", "for ")


def _read_lines(
    stream: Stream, decoder: msgspec.json.Decoder[Record], report: ReadReport
) -> Iterator[list[Record]]:
    """JSON Lines, a block at a time. Only a block with a fault is gone through line by line."""
    lines_before = 0
    unfinished = b""
    for block in _blocks(stream):
        first, last = block.find(b"\n") + 1, block.rfind(b"\n") + 1
        if len(unfinished) + (first or len(block)) > MAX_LINE:
            raise line_too_long(stream.name, lines_before + 1)
        if not last:
            unfinished += block
            continue
        straddling = unfinished + block[:first]
        batch = _decode_each([(lines_before + 1, straddling)], decoder, report)
        try:
            batch += decoder.decode_lines(memoryview(block)[first:last])
        except (ValueError, RecursionError):
            lines = list(enumerate(block[first:last].split(b"\n"), lines_before + 2))
            batch += _decode_each(lines, decoder, report)
        lines_before += int(np.count_nonzero(np.frombuffer(block, np.uint8) == ord("\n")))
        unfinished = block[last:]
        yield batch
    if unfinished.strip(b" \t\r\x1a") and not unfinished.rstrip().endswith(b"}"):
        raise cut_short(stream.name, f"it ends in the middle of line {lines_before + 1:,}")
    yield _decode_each([(lines_before + 1, unfinished)], decoder, report)


def _blocks(stream: Stream) -> Iterator[bytes]:
    """The file as blocks of UTF-8, which is all that the decoder takes."""
    if stream.json_encoding == "utf-8":
        return iter(lambda: stream.content.read(BLOCK), b"")
    text = stream.json_text()
    return iter(lambda: text.read(BLOCK // 4).encode(), b"")


def _read_multiline(
    stream: Stream, decoder: msgspec.json.Decoder[Record], report: ReadReport
) -> Iterator[list[Record]]:
    """Records that do not keep to one a line: an array of them, or pretty-printed ones."""
    pending = []
    for found in _split_values(stream):
        pending.append(found)
        if len(pending) == _BATCH:
            yield _decode_each(pending, decoder, report)
            pending = []
    yield _decode_each(pending, decoder, report)


def _split_values(stream: Stream) -> Iterator[tuple[int, bytes]]:
    """Each value and its first line. Never more than two records' worth of text is held."""
    source, scan = stream.json_text(), json.JSONDecoder().raw_decode
    text, at, line, in_array, more = "", 0, 1, False, True
    while True:
        if more and len(text) - at < MAX_LINE:
            added = source.read(MAX_LINE)
            text, at, more = text[at:] + added, 0, bool(added)
        gap = _BETWEEN_RECORDS.match(text, at)
        assert gap
        line += gap[0].count("\n")
        at = gap.end()
        if at == len(text):
            if more:
                continue
            break
        if text[at] == ("]" if in_array else "["):
            at, in_array = at + 1, not in_array
            continue
        try:
            end = scan(text, at)[1]
        except RecursionError:
            raise _too_nested(stream.name) from None
        except ValueError:
            raise cut_short(
                stream.name, f"the record on line {line:,} is broken or over {MAX_LINE_MB} MB"
            ) from None
        yield line, text[at:end].encode()
        line += text.count("\n", at, end)
        at = end
    if in_array:
        raise cut_short(stream.name, "its array is never closed")


def _decode_each(
    lines: list[tuple[int, bytes]], decoder: msgspec.json.Decoder[Record], report: ReadReport
) -> list[Record]:
    records = []
    for number, line in lines:
        if not line.strip(b" \t\r\n\x1a"):
            continue
        try:
            records.append(_decode_one(line, decoder))
        except msgspec.ValidationError as error:
            report.skip(number, shape_fault(error))
        except UnicodeError:
            report.skip(number, "not UTF-8 text")
        except RecursionError:
            report.skip(number, "nested too deeply")
        except ValueError:
            report.skip(number, "not valid JSON")
    return records


def _decode_one(line: bytes, decoder: msgspec.json.Decoder[Record]) -> Record:
    try:
        return decoder.decode(line)
    except msgspec.DecodeError:
        # Data frames write NaN for what is missing, and numbers for ids that are all digits.
        record: Any = json.loads(line.strip().removesuffix(b","), parse_constant=lambda _: None)
        if isinstance(record, dict):
            for key in ("business_id", "user_id", "name"):
                if type(record.get(key)) is int:
                    record[key] = str(record[key])
        # Text cut to a length can end in half an emoji, which has no UTF-8.
        return decoder.decode(json.dumps(record, ensure_ascii=False).encode(errors="replace"))


def _too_nested(name: str) -> ForkcastError:
    return ForkcastError(
        tr("{file} is nested too deeply to be data. Check that it is the right file.", file=name)
    )
