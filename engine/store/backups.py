"""Copies of the members database: making one, what each holds, and which are kept."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from engine.store.disk import OWNER_ONLY, make_private_folder, publish
from engine.store.members_schema import connect, fault

DAILY_KEPT = 7
_NAME = re.compile(r"members-(?P<time>\d{8}-\d{6}-\d{6})-(?P<kind>[a-z-]+)\.db")
_TIME = "%Y%m%d-%H%M%S-%f"
_DRAFT = ".unfinished"
_SQLITE_HEADER = b"SQLite format 3\0"


@dataclass(frozen=True, slots=True)
class Contents:
    """How much a members database holds."""

    members: int
    ratings: int
    wants: int
    corrections: int
    diary: int = 0

    @property
    def records(self) -> int:
        """The number of records, without members, since merely asking for a list makes one."""
        return self.ratings + self.wants + self.corrections + self.diary

    def __str__(self) -> str:
        return (
            f"members {self.members:,}, ratings {self.ratings:,}, places to try {self.wants:,}, "
            f"places added or closed {self.corrections:,}"
        ) + (f", visits and notes {self.diary:,}" if self.diary else "")


def contents(path: Path) -> Contents:
    tables = ["members", "ratings WHERE replaced_by IS NULL", "wants", "corrections"]
    with connect(path, "ro") as db:
        # A backup of version 1 has no diary.
        tables += [n for (n,) in db.execute("SELECT name FROM sqlite_master WHERE name = 'diary'")]
        return Contents(*(db.execute(f"SELECT count(*) FROM {t}").fetchone()[0] for t in tables))


def folder_in(folder: Path) -> Path:
    return folder / "backups"


def new_path(folder: Path, kind: str, now: datetime | None = None) -> Path:
    """A name that sorts by time and says why the copy was made."""
    make_private_folder(folder_in(folder))
    moment = (now or datetime.now(UTC)).astimezone(UTC)
    return folder_in(folder) / f"members-{moment:{_TIME}}-{kind}.db"


def draft_path(folder: Path) -> Path:
    """Where a restore is prepared: beside its target, as the backups may be on another disk."""
    return folder / f"restore{_DRAFT}"


def listed(folder: Path, *kinds: str) -> list[Path]:
    """The backups of these kinds, or of every kind, oldest first."""
    found = (path for path in folder_in(folder).rglob("*") if kind_of(path))
    return sorted((path for path in found if not kinds or kind_of(path) in kinds), key=made_at)


def kind_of(path: Path) -> str:
    """What our name for a backup ends in; "named" for any other SQLite file; else nothing."""
    if name := _NAME.fullmatch(path.name):
        return name["kind"]
    if _DRAFT in path.name or not path.is_file():
        return ""
    with path.open("rb") as file:
        return "named" if file.read(len(_SQLITE_HEADER)) == _SQLITE_HEADER else ""


def made_at(path: Path) -> datetime:
    """When a backup was made: by its name if we chose that, since copying changes a file's date."""
    if name := _NAME.fullmatch(path.name):
        with suppress(ValueError):
            return datetime.strptime(name["time"], _TIME).replace(tzinfo=UTC)
    return datetime.fromtimestamp(path.stat().st_mtime, UTC)


def copy(source: Path, target: Path) -> Path:
    """Write a consistent copy as one file, even while a bot is writing to `source`."""
    draft = target.with_name(target.name + _DRAFT)
    try:
        draft.unlink(missing_ok=True)
        draft.touch(OWNER_ONLY)
        with connect(source, "ro") as db, connect(draft) as copied:
            db.backup(copied)
            copied.execute("PRAGMA journal_mode = DELETE")
        publish(draft, target)
    finally:
        draft.unlink(missing_ok=True)
    return target


def rotate(folder: Path, now: datetime) -> None:
    """Keep the last week's daily backups, and the fullest if that is older.

    Those dated in the future take none of the week's places.
    """
    daily = [path for path in listed(folder, "daily") if made_at(path) <= now]
    if len(daily) <= DAILY_KEPT:
        return
    sound = [path for path in reversed(daily) if not fault(path)]
    fullest = max(sound, key=lambda path: contents(path).records, default=None)
    _remove([path for path in daily[:-DAILY_KEPT] if path != fullest])


def remove_drafts(folder: Path) -> None:
    """Remove the copies that a crash cut short."""
    _remove([*folder_in(folder).rglob(f"*{_DRAFT}*"), *folder.glob(f"{draft_path(folder).name}*")])


def _remove(paths: list[Path]) -> None:
    for path in paths:
        with suppress(OSError):
            path.unlink()
