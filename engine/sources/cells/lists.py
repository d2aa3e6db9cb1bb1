"""Lists and objects kept in one cell: joined by a mark, or printed as JSON or Python."""

import ast
import re
from functools import lru_cache
from typing import Any

import msgspec

from engine.sources.cells.values import is_missing, one_line, unreadable

# Yelp's only categories with a comma in their names, which a joined list would tear apart.
_WITH_COMMAS = (
    "Beer, Wine & Spirits",
    "Books, Mags, Music & Video",
    "Used, Vintage & Consignment",
    "Wills, Trusts, & Probates",
)
_ITEM = re.compile("|".join([*_WITH_COMMAS, r"[^,;|·•\s][^,;|·•\n]*"]))
_NAMING_KEYS = ("title", "name", "label", "text", "alias")
_LONGEST_PRINTED = 10_000


def split_list(value: list[str] | str | None) -> tuple[str, ...]:
    """The distinct items of a list. An item that is an object counts as its title or name."""
    if isinstance(value, str):
        printed = value.startswith(("[", "{", "('", '("'))
        value = _printed_items(value) if printed else _ITEM.findall(value.replace(" / ", ";"))
    return tuple(dict.fromkeys(filter(None, map(_item, value or ()))))


def parse_printed(text: str) -> dict[str, Any] | list[Any] | None:
    """The object or list that was printed as `text`. None if it is neither."""
    if not text.startswith(("{", "[", "(")) or len(text) > _LONGEST_PRINTED:
        return None
    for parse in (msgspec.json.decode, ast.literal_eval):
        try:
            parsed = parse(text)
        except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
            continue
        if isinstance(parsed, dict):
            return {str(key): item for key, item in parsed.items()}
        if isinstance(parsed, list | tuple | set):
            return sorted(parsed, key=str) if isinstance(parsed, set) else list(parsed)
    return None


def _printed_items(text: str) -> list[str]:
    parsed = parse_printed(text)
    if parsed is not None:
        return [_name(item, text) for item in (parsed if isinstance(parsed, list) else [parsed])]
    if re.search(r"""['"] *:""", text):
        raise unreadable(text, '"{cell}" is not a whole list')
    items = _ITEM.findall(text.strip("[]{}()"))  # Such as "[Thai, Sushi]".
    return [re.sub(r"""^u?['"]|['"]$""", "", item.strip()) for item in items]


def _name(item: Any, text: str) -> str:
    if isinstance(item, dict):
        for key in _NAMING_KEYS:
            if isinstance(item.get(key), str):
                return str(item[key])
        if item:
            raise unreadable(text, '"{cell}" is not a list of names')
    if isinstance(item, dict | list | tuple):
        return str(next(iter(item), ""))
    return str(item)


@lru_cache(maxsize=1 << 12)
def _item(text: str) -> str:
    return "" if is_missing(text) else one_line(text)
