"""Text that stays text when a spreadsheet opens a CSV file."""

# A leading apostrophe is escaped too, so that removing one always gives back the original.
_ACTIVE = ("=", "+", "-", "@", "\t", "\r", "'")


def safe_cell(text: str) -> str:
    """`text`, behind an apostrophe if a spreadsheet would run it as a formula."""
    return f"'{text}" if text.startswith(_ACTIVE) else text
