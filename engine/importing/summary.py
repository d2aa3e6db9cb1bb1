"""What an import kept, what it left out, and why."""

from collections import Counter
from dataclasses import dataclass, field

from engine.core.display import count
from engine.sources.records import ReadReport

_STRAYS_NAMED = 5


@dataclass(slots=True)
class ImportSummary:
    places: int = 0
    closed: int = 0
    metros: int = 0
    spots: int = 0
    map_lines: int = 0
    ratings: int = 0
    reviewers: int = 0
    friendships: int = 0
    texts: int = 0
    text_cap: int | None = None
    """The most reviews of one place that were indexed, if that left any out."""
    merged: int = 0
    guessed: int = 0
    """Places whose cuisine was worked out from their name or brand."""
    undated: int = 0
    """Reviews and tips whose date could not be read."""
    left_out: Counter[tuple[str, str]] = field(default_factory=Counter)
    """Counts by (noun, reason)."""
    reports: list[ReadReport] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)
    """Files that held nothing to import."""
    attribution: str = ""

    def lines(self) -> list[str]:
        lines = [self._kept_places()]
        if self.spots:
            spots = count(self.spots, "neighbourhood or landmark", "neighbourhoods and landmarks")
            lines.append(f"Kept {spots}.")
        if self.map_lines:
            lines.append(f"Kept {count(self.map_lines, 'line')} of roads and water for maps.")
        if self.ratings:
            friends = f", with {count(self.friendships, 'friendship')}" if self.friendships else ""
            lines.append(
                f"Kept {count(self.ratings, 'rating')} by {count(self.reviewers, 'reviewer')}"
                f"{friends}."
            )
        if self.texts:
            cap = f" (at most {self.text_cap:,} reviews a place)" if self.text_cap else ""
            lines.append(f"Indexed {count(self.texts, 'text')} for dishes and moods{cap}.")
        if self.merged:
            lines.append(f"Merged {count(self.merged, 'place')} listed more than once.")
        if self.guessed:
            lines.append(
                f"Took the cuisine of {count(self.guessed, 'place')} from the name or brand."
            )
        lines += [
            f"Left out {count(number, noun)} {reason}."
            for (noun, reason), number in self.left_out.items()
            if number
        ]
        if self.undated:
            lines.append(f"Could not read {count(self.undated, 'date')}; those rows have none.")
        lines += [
            f"Skipped {count(file.bad, 'bad row')} in {file.name} ({'; '.join(file.examples)})."
            for file in self.reports
            if file.bad
        ]
        for file in self.reports:
            if details := file.details():
                lines += [f"In {file.name}:", *(f"  {line}" for line in details)]
        if self.strays:
            more = ", …" if len(self.strays) > _STRAYS_NAMED else ""
            lines.append(
                f"Ignored {count(len(self.strays), 'file')} with nothing to import: "
                f"{', '.join(self.strays[:_STRAYS_NAMED])}{more}"
            )
        return [*lines, self.attribution] if self.attribution else lines

    def _kept_places(self) -> str:
        metros = f" in {self.metros:,} metro areas" if self.metros > 1 else ""
        closed = f", {self.closed:,} of them closed" if self.closed else ""
        return f"Kept {count(self.places, 'place')}{metros}{closed}."
