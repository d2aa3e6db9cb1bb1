"""Turning a member's uploaded file into a draft, and a draft into what is to be stored."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from engine.core.drafts import Draft, DraftRow
from engine.core.errors import ForkcastError
from engine.core.members import ADDED, MOST_CORRECTIONS, Additions, Correction, Rating, Snapshot
from engine.recommender.export_reader import read_export
from engine.recommender.profile import Profile, rows_of
from engine.recommender.recording import check_room
from engine.sources.personal import PersonalRow, read_personal

MOST_CANDIDATES = 10


@dataclass(frozen=True, slots=True)
class Matched:
    draft: Draft
    unmatched: list[str]
    """Names that found no place."""
    kept: int
    """Rows of our own export that found no place. They are in the draft, for a later catalogue."""
    skipped: list[tuple[int, str]]
    """The line and the cause of each row that could not be read."""

    @property
    def ratings(self) -> int:
        return len(self.draft.matched) + len(self.draft.doubtful) + len(self.unmatched)


def match_file(name: str, content: bytes, profile: Profile) -> Matched:
    """Read an uploaded file, and find its places."""
    if exported := read_export(name, content):
        draft, skipped = exported
        own = {correction.place.id for correction in draft.corrections}
        places = (row.place for row in draft.matched if row.place.id not in own)
        return Matched(draft, [], sum(profile.row_of(place) is None for place in places), skipped)
    file = read_personal(name, content)
    draft, unmatched = _match_rows(file.rows, profile)
    return Matched(draft, unmatched, 0, file.skipped)


def _match_rows(rows: Sequence[PersonalRow], profile: Profile) -> tuple[Draft, list[str]]:
    view, matcher = profile.view, profile.linker.matcher
    matched, doubtful, unmatched = [], [], []
    for row in rows:
        given = Snapshot("", row.place_id, row.name, row.address, "", row.latitude, row.longitude)
        rated_at = int(row.rated_at.timestamp()) if row.rated_at else None
        if (linked := profile.row_of(given)) is not None:
            matched.append(DraftRow(Snapshot.of(view.place(linked)), row.stars, rated_at))
        elif found := matcher.match(row.name, row.address, row.latitude, row.longitude).rows:
            candidates = tuple(Snapshot.of(view.place(r)) for r in found[:MOST_CANDIDATES])
            doubtful.append(DraftRow(given, row.stars, rated_at, candidates))
        else:
            unmatched.append(row.name)
    return Draft(tuple(matched), tuple(doubtful)), unmatched


def additions(draft: Draft, profile: Profile, own: Sequence[Correction], now: int) -> Additions:
    """What storing a draft would change, its doubtful rows aside.

    `own` are the corrections that the member has made for themself alone.
    """
    ratings, replaces = _new_ratings(draft.matched, profile, now)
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
    )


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
        ratings.append(Rating(place, row.stars, row.given, dated(row) or now, predicted, average))
    return ratings, replaces


def _new_corrections(
    given: Sequence[Correction], own: Sequence[Correction], profile: Profile
) -> tuple[Correction, ...]:
    held = {(c.kind, _identity(c.place, profile)) for c in own}
    distinct = {(c.kind, _identity(c.place, profile)): c for c in given}
    new = tuple(
        correction
        for key, correction in distinct.items()
        if key not in held
        and (correction.kind == "closed" or profile.view.row_of(correction.place.id) is None)
    )
    if any(count > MOST_CORRECTIONS for count in Counter(c.kind for c in (*own, *new)).values()):
        raise ForkcastError(
            f"That was not saved: one member can keep {MOST_CORRECTIONS:,} added places, and as "
            "many closed ones."
        )
    return new
