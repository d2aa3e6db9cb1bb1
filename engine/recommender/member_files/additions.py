"""What storing a draft would change. Storing it twice changes nothing more."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import UTC, date, datetime, timedelta

import msgspec

from engine.core.errors import ForkcastError
from engine.core.members import (
    ADDED,
    MOST_CORRECTIONS,
    Additions,
    Correction,
    DiaryEntry,
    Draft,
    DraftRow,
    Rating,
    Snapshot,
)
from engine.core.text import fold
from engine.language.translation import number, tr
from engine.recommender.diary.timeline import timeline
from engine.recommender.diary.writer import RATED_WITHIN_DAYS, check_diary_room
from engine.recommender.profile import Profile, rows_of
from engine.recommender.recorder import check_room


def additions(
    draft: Draft,
    profile: Profile,
    own: Sequence[Correction],
    diary: Sequence[DiaryEntry],
    now: datetime,
) -> Additions:
    """What storing a draft would change, its doubtful rows aside.

    `own` are the corrections that the member has made for themself alone, and `diary` is what
    theirs holds. `now` is on their own clock.
    """
    scored = [row for row in draft.matched if row.stars]
    ratings, replaces = _new_ratings(scored, profile, int(now.timestamp()))
    wanted = {_identity(want.place, profile) for want in profile.holdings.wants}
    wants = {_identity(place, profile): place for place in draft.wants}
    new_wants = tuple(_current(place, profile) for key, place in wants.items() if key not in wanted)
    check_room(profile, len(ratings) - len(replaces), len(new_wants))
    given = {
        name: value for name, value in msgspec.structs.asdict(draft.preferences).items() if value
    }
    preferences = msgspec.structs.replace(profile.preferences, **given)
    return Additions(
        tuple(ratings),
        tuple(replaces),
        new_wants,
        _new_corrections(draft.corrections, own, profile),
        None if preferences == profile.preferences else preferences,
        _new_entries(draft, diary, profile, now),
    )


def _new_entries(
    draft: Draft, held: Sequence[DiaryEntry], profile: Profile, now: datetime
) -> tuple[DiaryEntry, ...]:
    """The entries that the diary lacks. Two visits on one day are two, whatever their stars."""

    def meal(entry: DiaryEntry) -> object:
        return _identity(entry.place, profile), entry.day, entry.went

    def with_note(entry: DiaryEntry) -> object:
        return meal(entry), fold(entry.note)

    rows = {(row.place, row.rated_at, row.stars, row.note): row for row in draft.matched}
    visits = [
        DiaryEntry(row.place, row.day, stars=row.stars or None, note=row.note)
        for row in sorted(rows.values(), key=lambda row: row.rated_at or 0)
        if row.day
    ]
    if not (visits or draft.diary or any(row.note for row in draft.matched)):
        return ()
    ratings = [rating for rating in profile.holdings.ratings if rating.serial]
    shown = [each.entry for each in timeline(held, ratings, profile, now.tzinfo)]
    # A visit in the future would outrank every real one. It is tomorrow already in some places.
    latest = now.astimezone(UTC).date() + timedelta(1)
    new = [
        msgspec.structs.replace(entry, place=_current(entry.place, profile))
        for entry in (*_lacking(draft.diary, held, with_note), *_lacking(visits, shown, meal))
        if entry.day <= latest
    ]
    new += _displaced((entry for entry in shown if not entry.serial), new, profile)
    new += _other_notes(draft.matched, (*held, *new), profile, now.date())
    check_diary_room(len(held), len(new))
    return tuple(new)


def _other_notes(
    rows: Iterable[DraftRow], kept: Iterable[DiaryEntry], profile: Profile, today: date
) -> Iterator[DiaryEntry]:
    """The notes of rows that bring no new visit. A place gets each once, whatever its day."""
    seen = {(_identity(entry.place, profile), entry.note) for entry in kept if entry.note}
    for row in rows:
        if row.note and (key := (_identity(row.place, profile), row.note)) not in seen:
            seen.add(key)
            day = min(row.day or today, today)
            yield DiaryEntry(_current(row.place, profile), day, went=False, note=row.note)


def _lacking(
    given: Iterable[DiaryEntry], held: Iterable[DiaryEntry], key: Callable[[DiaryEntry], object]
) -> Iterator[DiaryEntry]:
    unmatched = Counter(map(key, held))
    for entry in given:
        unmatched[same := key(entry)] -= 1
        if unmatched[same] < 0:
            yield entry


def _displaced(
    firsts: Iterable[DiaryEntry], new: Sequence[DiaryEntry], profile: Profile
) -> list[DiaryEntry]:
    """The first visits that must be stored, as a rating stands for one only while it is alone."""
    by_place = defaultdict[object, list[DiaryEntry]](list)
    for entry in new:
        by_place[_identity(entry.place, profile)] += [entry] * entry.went
    return [
        first
        for first in firsts
        if (visits := by_place[_identity(first.place, profile)])
        and not any(
            0 <= (first.day - visit.day).days <= RATED_WITHIN_DAYS
            and visit.stars in (None, first.stars)
            for visit in visits
        )
    ]


def _identity(place: Snapshot, profile: Profile) -> int | str | Snapshot:
    """A value that is equal for two snapshots of one place, even one that the view lacks."""
    row = profile.row_of(place)
    return row if row is not None else place.id if place.source == ADDED else place


def _current(place: Snapshot, profile: Profile) -> Snapshot:
    row = profile.row_of(place)
    return place if row is None else Snapshot.of(profile.view.place(row))


def _new_ratings(
    rows: Sequence[DraftRow], profile: Profile, now: int
) -> tuple[list[Rating], list[int]]:
    """Ratings to store, and the serials that they replace. Only a dated, newer row replaces one."""

    def dated(row: DraftRow) -> int:
        # A date in the future would win over every rating given from now on.
        return row.rated_at if row.rated_at and row.rated_at <= now else 0

    existing = {_identity(rating.place, profile): rating for rating in profile.holdings.ratings}
    newest = {_identity(row.place, profile): row for row in sorted(rows, key=dated)}
    linked = [key for key in newest if isinstance(key, int)]
    predictions = dict(zip(linked, profile.scorer.predict(rows_of(linked)).tolist(), strict=True))
    ratings, replaces = [], []
    for key, row in newest.items():
        predicted, average = row.predicted, row.average
        if old := existing.get(key):
            if old.stars == row.stars or dated(row) <= old.rated_at:
                continue
            replaces.append(old.serial)
            predicted, average = old.predicted, old.average
        elif isinstance(key, int) and predicted is None:
            predicted, average = predictions[key], profile.view.place(key).average
        place = _current(row.place, profile)
        has_day = old.dated if old else row.dated and bool(dated(row))
        at = dated(row) or now
        ratings.append(Rating(place, row.stars, row.given, at, predicted, average, dated=has_day))
    return ratings, replaces


def _new_corrections(
    given: Sequence[Correction], own: Sequence[Correction], profile: Profile
) -> tuple[Correction, ...]:
    def identity(c: Correction) -> object:
        details = (c.categories, c.price) if c.kind == "edited" else ()
        return c.kind, _identity(c.place, profile), details

    held, distinct = set(map(identity, own)), {identity(c): c for c in given}
    new = tuple(
        correction
        for key, correction in distinct.items()
        if key not in held
        and (correction.kind != "added" or profile.view.row_of(correction.place.id) is None)
    )
    if any(count > MOST_CORRECTIONS for count in Counter(c.kind for c in (*own, *new)).values()):
        raise ForkcastError(
            tr(
                "That was not saved: one member can keep {most} added places, and as "
                "many edited and closed ones.",
                most=number(MOST_CORRECTIONS),
            )
        )
    return new
