"""The program that `workbooks` runs: a workbook on standard input, its sheets on standard output.

A workbook of a few kilobytes can ask for gigabytes, as a sheet is held with all its empty cells,
and the library then aborts its process. So it gets a process of its own, with limited memory.

It prints a JSON object of each sheet's CSV, or a JSON string with the fault. Past a limit it fails.
"""

import csv
import io
import json
import sys
from contextlib import suppress

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum


def main(size: int, cells: int, memory: int) -> None:
    if sys.platform != "win32":
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # macOS, or a stricter limit already.
            resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    try:
        print(json.dumps(_convert(sys.stdin.buffer.read(), size, cells)))
    except BaseException as error:  # The library's panics at a damaged file are no Exception.
        if isinstance(error, SystemExit | MemoryError) or "limit" in str(error):
            raise
        print(json.dumps(str(error)[:100]))


def _convert(content: bytes, size: int, cells: int) -> dict[str, str]:
    workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    sheets = {}
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet or about.visible != SheetVisibleEnum.Visible:
            continue
        sheet = workbook.get_sheet_by_name(about.name)
        if sheet.end is None:
            continue
        cells -= (sheet.end[0] + 1) * (sheet.end[1] + 1)
        if cells < 0:
            sys.exit("too many cells")
        text = io.StringIO()
        writer = csv.writer(text)
        for row in sheet.iter_rows():
            size -= writer.writerow(map(_text, row))
            if size < 0:
                sys.exit("too much text")
        sheets[about.name] = text.getvalue()
    return sheets


def _text(cell: object) -> str:
    """Every number is stored with a fraction, which ids and postal codes must not get."""
    return str(int(cell) if isinstance(cell, float) and cell.is_integer() else cell)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
