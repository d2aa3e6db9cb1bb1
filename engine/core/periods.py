"""The months and years that a diary is filtered and summed up by."""

from dataclasses import dataclass
from datetime import date

FIRST_YEAR = 1990
"""No visit is earlier."""


@dataclass(frozen=True, slots=True)
class Period:
    """A month, or a whole year."""

    year: int
    month: int | None = None

    def __contains__(self, day: date) -> bool:
        return day.year == self.year and self.month in (None, day.month)

    def __str__(self) -> str:
        return f"{self.first_day:%B %Y}" if self.month else str(self.year)

    @property
    def first_day(self) -> date:
        return date(self.year, self.month or 1, 1)
