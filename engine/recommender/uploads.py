"""Turning a member's uploaded file into ratings."""

from collections.abc import Sequence
from dataclasses import dataclass

from engine.core.members import Draft, DraftRow, Rating, Snapshot
from engine.recommender.linking import Linker
from engine.recommender.profile import Profile, rows_of
from engine.sources.personal import PersonalRow

MOST_CANDIDATES = 10


@dataclass(frozen=True, slots=True)
class Matched:
    draft: Draft
    unmatched: list[str]
    """Names that found no place."""
    kept: int
    """Rows of our own export that found no place. They are in the draft, for a later catalogue."""


@dataclass(frozen=True, slots=True)
class Changes:
    ratings: list[Rating]
    replaces: list[int]


def match_rows(rows: Sequence[PersonalRow], linker: Linker, profile: Profile, now: int) -> Matched:
    view = profile.view
    matched, doubtful, unmatched, kept = [], [], [], 0
    for row in rows:
        given = Snapshot(
            row.source, row.place_id, row.name, row.address, "", row.latitude, row.longitude
        )
        stamp = int(row.rated_at.timestamp()) if row.rated_at else None
        # A date in the future would win over every rating given from now on.
        rated_at = stamp if stamp is not None and stamp <= now else None
        linked = linker.row(given, view) if row.name else view.row_of(row.place_id)
        if linked is not None:
            matched.append(DraftRow(Snapshot.of(view.place(linked)), row.stars, rated_at))
        elif row.source and row.place_id and row.name:
            matched.append(DraftRow(given, row.stars, rated_at))
            kept += 1
        elif found := linker.matcher.match(row.name, row.address, row.latitude, row.longitude).rows:
            candidates = tuple(Snapshot.of(view.place(r)) for r in found[:MOST_CANDIDATES])
            doubtful.append(DraftRow(given, row.stars, rated_at, candidates))
        else:
            unmatched.append(row.name or row.place_id)
    return Matched(Draft(tuple(matched), tuple(doubtful)), unmatched, kept)


def changes(rows: Sequence[DraftRow], linker: Linker, profile: Profile, now: int) -> Changes:
    """What storing these rows would change. Only a dated, newer row replaces a rating."""
    view = profile.view

    def identity(place: Snapshot, row: int | None) -> int | tuple[str, str]:
        return (place.id, place.name) if row is None else row

    stored = zip(profile.holdings.ratings, profile.links, strict=True)
    existing = {identity(rating.place, row): rating for rating, row in stored}
    oldest_first = sorted(rows, key=lambda row: row.rated_at or 0)
    newest = {identity(row.place, linker.row(row.place, view)): row for row in oldest_first}
    linked = [key for key in newest if isinstance(key, int)]
    predictions = dict(zip(linked, profile.scorer.predict(rows_of(linked)).tolist(), strict=True))
    ratings, replaces = [], []
    for key, row in newest.items():
        predicted, average = None, None
        if old := existing.get(key):
            if old.stars == row.stars or row.rated_at is None or row.rated_at <= old.rated_at:
                continue
            replaces.append(old.serial)
            predicted, average = old.predicted, old.average
        elif isinstance(key, int):
            predicted, average = predictions[key], view.place(key).average
        ratings.append(
            Rating(row.place, row.stars, "import", row.rated_at or now, predicted, average)
        )
    return Changes(ratings, replaces)
