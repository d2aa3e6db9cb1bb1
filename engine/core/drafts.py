"""An uploaded file's contents, waiting for the member to confirm them.

A draft is stored as JSON: add fields with defaults, and rename none without a migration.
"""

from datetime import date

import msgspec

from engine.core.members import Correction, DiaryEntry, Preferences, Snapshot


class DraftRow(msgspec.Struct, frozen=True, gc=False, omit_defaults=True):
    """One rating, or one doubtful place to try, from an uploaded file."""

    place: Snapshot
    """The place that it matched; as the file gave it if there is doubt, or no match."""
    stars: float
    """0 for a place to try, and for a `score`."""
    rated_at: int | None
    candidates: tuple[Snapshot, ...] = ()
    given: str = "import"
    predicted: float | None = None
    average: float | None = None
    dated: bool = True
    """Only our own export has these last four, which are as in a Rating."""
    score: str = ""
    """As the file has it, until the member has said which scale it is on."""
    day: date | None = None
    """That of the visit which the row records. Our own export has its visits apart."""
    note: str = ""


class Draft(msgspec.Struct, frozen=True):
    matched: tuple[DraftRow, ...] = ()
    doubtful: tuple[DraftRow, ...] = ()
    wants: tuple[Snapshot, ...] = ()
    corrections: tuple[Correction, ...] = ()
    """Places that the member added or closed for themself alone."""
    preferences: Preferences = Preferences()
    """Those that are set replace the member's own."""
    diary: tuple[DiaryEntry, ...] = ()
