"""Reading the `--column` and `--scale` options of an import."""

from collections.abc import Sequence

from engine.core.errors import ForkcastError
from engine.core.selection import TableOptions
from engine.sources.cells.scales import parse_scale
from engine.sources.tables.fields import FRIEND_COLUMNS, PLACE_COLUMNS, RATING_COLUMNS
from engine.sources.tables.header import Column

_COLUMNS = (*PLACE_COLUMNS, *RATING_COLUMNS, *FRIEND_COLUMNS)


def parse_options(columns: Sequence[str], scale: str) -> TableOptions:
    """`columns` are "FIELD=HEADING". A field may be called by any of its usual headings."""
    if scale and not parse_scale(scale):
        raise ForkcastError(f"--scale {scale} is not a scale. Write it like 1-5, 0-2 or 10.")
    chosen = {}
    for text in columns:
        left, equals, right = (part.strip() for part in text.partition("="))
        if equals and (field := _own_name(left) or (not _own_name(right) and _other_name(left))):
            chosen[field] = right
        elif left and (field := _own_name(right) or _other_name(right)):
            chosen[field] = left
        else:
            names = dict.fromkeys(c.field for c in _COLUMNS if not {".", " "} & set(c.field))
            raise ForkcastError(
                f'--column {text} names no field. Write it like --column "stars=Our verdict". '
                f"The fields are {', '.join(names)}, and features such as vegan."
            )
    return TableOptions(chosen, scale)


def _own_name(name: str) -> str:
    key = Column(name).keys[0]
    return next((column.field for column in _COLUMNS if key == column.keys[0]), "")


def _other_name(name: str) -> str:
    key = Column(name).keys[0]
    return next((column.field for column in _COLUMNS if key in column.keys), "")
