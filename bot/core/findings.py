"""What `forkcast doctor` reports."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Finding:
    ok: bool
    subject: str
    detail: str
    remedy: str = ""
    """What to do about it, if it is not ok."""
