"""Excel and OpenDocument workbooks, as one CSV table for each sheet."""

import json
import subprocess
import sys
from pathlib import Path

from engine.core.environment import without_token
from engine.core.errors import ForkcastError
from engine.language.translation import number, tr
from engine.sources.files import Stream

MAX_WORKBOOK_MB = 200
_CELLS_PER_MB = 100_000
_CONVERTER = Path(__file__).with_name("sheets_to_csv.py")


def read_sheets(workbook: Stream, limit_mb: int = MAX_WORKBOOK_MB) -> list[Stream]:
    """The visible sheets that hold anything. A lone sheet has the workbook's name.

    The limit holds for the file and for its text, and sets those on cells, memory and time.
    """
    name, size, cells = workbook.name, limit_mb << 20, limit_mb * _CELLS_PER_MB
    too_large = ForkcastError(
        tr(
            "{file} is over the limit of {limit} MB or {cells} cells for a workbook, counting "
            "the empty cells between others. Save the sheet that matters as CSV.",
            file=name,
            limit=limit_mb,
            cells=number(cells),
        )
    )
    content = workbook.content.read(size + 1)
    if len(content) > size:
        raise too_large
    memory = (200 + 10 * limit_mb) << 20
    try:
        done = subprocess.run(
            [sys.executable, "-P", _CONVERTER, str(size), str(cells), str(memory)],
            input=content,
            capture_output=True,
            env=without_token(),
            timeout=limit_mb,
            check=True,
        )
    except subprocess.SubprocessError:
        raise too_large from None
    answer = json.loads(done.stdout)
    if isinstance(answer, str):
        raise ForkcastError(
            tr(
                "{file} is a workbook that cannot be read ({cause}). "
                "Save it again with no password, or as CSV.",
                file=name,
                cause=answer,
            )
        )
    if not answer:
        raise ForkcastError(
            tr("{file} is a workbook with nothing in it. Check that it was saved.", file=name)
        )
    return [
        Stream.of(f"{name}/{sheet}" if len(answer) > 1 else name, text.encode())
        for sheet, text in answer.items()
    ]
