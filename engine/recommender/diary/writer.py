"""Writing in a member's diary, and keeping their rating that of the newest visit."""

from dataclasses import dataclass
from datetime import date, datetime

from engine.core.errors import ForkcastError
from engine.core.members import LONGEST_NOTE, MOST_ENTRIES, DiaryEntry, Snapshot
from engine.language.translation import number, tr
from engine.recommender.diary.timeline import first_visit
from engine.recommender.profile import Profile
from engine.recommender.recorder import new_rating
from engine.recommender.worker import compute
from engine.store.members import MemberStore
from engine.store.members.database import Statement
from engine.store.members.diary import (
    entries_statement,
    rated_with_statement,
    removing_statement,
    scoring_statements,
)
from engine.store.members.ratings import (
    recording_statements,
    replacing_statements,
    undoing_statements,
)

RATED_WITHIN_DAYS = 2
"""A lone rating given this soon after a visit was of that visit."""


def check_diary_room(held: int, more: int) -> None:
    if more and held + more > MOST_ENTRIES:
        raise ForkcastError(
            tr(
                "That was not saved: a diary holds {most} visits and notes.",
                most=number(MOST_ENTRIES),
            )
        )


def clean_note(text: str) -> str:
    if len(note := " ".join(text.replace("\0", " ").split())) > LONGEST_NOTE:
        raise ForkcastError(
            tr("That was not saved: a note can be {most} characters.", most=LONGEST_NOTE)
        )
    return note


@dataclass(frozen=True, slots=True)
class Written:
    serial: int
    visits: int
    """To that place, this one included."""
    rated: bool
    """Its stars are now the member's rating of the place."""
    latest: bool
    """They have no visit there on a later day."""


@dataclass(frozen=True, slots=True)
class Diarist:
    """One member, about to change their diary. Make a new one after each change."""

    store: MemberStore
    member: str
    profile: Profile
    given: str
    """How, as in a Rating."""
    now: datetime
    """On the member's own clock."""

    async def add_note(self, row: int, text: str) -> int:
        """Store a note, and return its serial."""
        check_diary_room(len(await self.store.diary.entries(self.member)), 1)
        entry = DiaryEntry(self._snapshot(row), self.now.date(), went=False, note=clean_note(text))
        return await self._write([entries_statement(self.member, [entry])])

    async def add_visit(
        self, row: int, day: date, stars: float | None, note: str = "", *, once: bool = False
    ) -> Written:
        """Store a visit. With `once`, one that is there for that day is scored instead."""
        stored = await self.store.diary.entries(self.member)
        visits, old = await self._visits_to(row, stored), self.profile.ratings.get(row)
        statements, shown = [], stars
        if old and old.serial and old.dated and not visits:
            first = first_visit(old, self.now.tzinfo)
            gap = (first.day - day).days
            if 0 < gap <= RATED_WITHIN_DAYS or (not gap and (once or stars in (None, old.stars))):
                shown = stars or old.stars
            else:
                visits = [first]
                statements.append(entries_statement(self.member, visits))
        newest = stars if all(visit.day <= day for visit in visits if visit.stars) else None
        if newest:
            statements += await self._rating(row, newest, self.given)
        latest = all(visit.day <= day for visit in visits)
        same = next((visit for visit in reversed(visits) if visit.day == day), None)
        if once and same and stars:
            statements += scoring_statements(self.member, same.serial, stars, bool(newest))
            await self._write(statements)
            return Written(same.serial, len(visits), bool(newest), latest)
        check_diary_room(len(stored), 1)
        entry = DiaryEntry(self._snapshot(row), day, stars=shown, note=clean_note(note))
        statements.append(entries_statement(self.member, [entry]))
        statements += [rated_with_statement(self.member)] if newest else []
        return Written(await self._write(statements), len(visits) + 1, bool(newest), latest)

    async def take_out(self, serial: int, *, undoing: bool) -> DiaryEntry:
        """Remove an entry, and with it a rating that came from it.

        When `undoing`, a rating that was not given with the entry stays as it is.
        """
        stored = await self.store.diary.entries(self.member)
        entry = next((each for each in stored if each.serial == serial), None)
        if entry is None:
            raise ForkcastError(
                tr("That is not in your diary: it is not yours, or is gone already.")
            )
        statements = [removing_statement(self.member, serial)]
        row = self.profile.row_of(entry.place)
        if row is not None and (rating := self.profile.ratings.get(row)) and entry.stars:
            scored = [visit for visit in await self._visits_to(row, stored) if visit.stars]
            # An undated rating is older than any visit, so it is what the last one leaves behind.
            if undoing or (scored == [entry] and not rating.dated):
                if await self.store.diary.was_scored_by(serial, rating.serial):
                    statements += undoing_statements(self.member, rating.serial)
            elif scored[-1] == entry and rating.stars == entry.stars:
                statements += await self._falling_back(row, scored[:-1])
        await self.store.change(self.member, statements)
        return entry

    async def _falling_back(self, row: int, scored: list[DiaryEntry]) -> list[Statement]:
        if not scored or (stars := scored[-1].stars) is None:
            return replacing_statements(self.member, (), self.profile.serials(row))
        # Those stars may have been typed, so they are kept from training as typed ones are.
        return await self._rating(row, stars, "message")

    async def _rating(self, row: int, stars: float, given: str) -> list[Statement]:
        rating = await new_rating(self.profile, row, stars, given, int(self.now.timestamp()))
        return recording_statements(self.member, rating, self.profile.serials(row))

    async def _visits_to(self, row: int, stored: list[DiaryEntry]) -> list[DiaryEntry]:
        row_of = self.profile.row_of
        return await compute(lambda: [e for e in stored if e.went and row_of(e.place) == row])

    async def _write(self, statements: list[Statement]) -> int:
        """Returns the serial of the member's newest entry. Their requests take turns."""
        await self.store.change(self.member, statements)
        return await self.store.diary.newest_serial(self.member)

    def _snapshot(self, row: int) -> Snapshot:
        return Snapshot.of(self.profile.view.place(row))
