"""Writing counts, lists and spreadsheet cells for people to read."""

from collections.abc import Sequence

# A leading apostrophe is escaped too, so that removing one always gives back the original.
_ACTIVE = ("=", "+", "-", "@", "\t", "\r", "'")


def count(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def some(names: Sequence[str], shown: int) -> str:
    """The first few names, as in "a, b and 3 more"."""
    rest = f" and {len(names) - shown:,} more" if len(names) > shown else ""
    return ", ".join(names[:shown]) + rest


def listed(words: Sequence[str]) -> str:
    """Words as in "a, b and c", or with commas alone if one of them has its own "and"."""
    if len(words) < 2 or any(" and " in each or " & " in each for each in words):
        return ", ".join(words)
    return f"{', '.join(words[:-1])} and {words[-1]}"


def safe_cell(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would run it as a formula."""
    return f"'{text}" if text.startswith(_ACTIVE) else text
