"""Writing counts, lists and spreadsheet cells for people to read."""

from collections.abc import Sequence

from engine.language.formats import joined
from engine.language.translation import number, tr

# A leading apostrophe is escaped too, so that removing one always gives back the original.
_ACTIVE = ("=", "+", "-", "@", "\t", "\r", "'")


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(names: Sequence[str], shown: int) -> str:
    """The first few names, as in "a, b and 3 more"."""
    first, rest = ", ".join(names[:shown]), len(names) - shown
    return tr("{names} and {count} more", names=first, count=number(rest)) if rest > 0 else first


def listed(words: Sequence[str]) -> str:
    """Words as in "a, b and c", or with commas alone if one of them has its own "and"."""
    if len(words) < 2 or any(" and " in each or " & " in each for each in words):
        return ", ".join(words)
    return joined(words)


def safe_cell(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would run it as a formula."""
    return f"'{text}" if text.startswith(_ACTIVE) else text
