"""Tables as spreadsheets save them: any usual separator, title rows, any spelling of headings."""

import io
from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from engine.language.translation import tr
from engine.sources.files import Stream, reading
from engine.sources.tables.header import Column, TableStart, refuse_table
from engine.sources.tables.rows import Row, Skip, read_rows
from engine.sources.workbooks import read_sheets


def read_table(
    content: Path | bytes,
    name: str,
    columns: Mapping[str, Sequence[str]],
    required: Collection[str],
    skip: Skip | None = None,
) -> Iterator[Row]:
    """Each row's line number and its cells, keyed by those of `columns` that the table has.

    `columns` gives the other spellings of each. A misshapen row is reported to `skip` with its
    line and the reason, or else stops the reading.
    """
    wanted = tuple(Column(ours, ", ".join(others)) for ours, others in columns.items())
    with (
        reading(name),
        content.open("rb") if isinstance(content, Path) else io.BytesIO(content) as raw,
        Stream.open(name, raw) as stream,
    ):
        tables = read_sheets(stream) if stream.is_workbook else [stream]
        for table in tables:
            if header := TableStart(table).find_header(wanted, required):
                yield from read_rows(table, header, skip)
                return
        # Translators: fills {columns} in "{file} needs a header row with {columns}".
        needed = tr("the columns {names}", names=", ".join(required))
        raise refuse_table(tables[0], needed)
