"""Turning a member's uploaded file into a draft, and a draft into what is to be stored."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from functools import partial

import msgspec

from engine.core.drafts import Draft, DraftRow
from engine.core.errors import ForkcastError
from engine.core.members import (
    ADDED,
    MOST_CORRECTIONS,
    Additions,
    Correction,
    DiaryEntry,
    Rating,
    Snapshot,
)
from engine.core.places import Place
from engine.core.text import fold
from engine.importing.towns import city_key
from engine.recommender.diary.keeping import check_diary_room
from engine.recommender.member_files.export_reader import read_export
from engine.recommender.profile import Profile, rows_of
from engine.recommender.recording import check_room
from engine.sources.cells.scales import Scale, to_stars
from engine.sources.personal import PersonalRow, read_personal

MOST_CANDIDATES = 10


@dataclass(frozen=True, slots=True)
class Matched:
    draft: Draft
    ratings: int
    """How many the file holds."""
    skipped: list[tuple[int, str]]
    """The line and the cause of each row that could not be read."""
    saved: int = 0
    """How many places it lists without scores."""
    unmatched: Sequence[str] = ()
    """Names that found no place."""
    kept: int = 0
    """Rows of our own export that found no place. They are in the draft, for a later catalogue."""
    scales: tuple[Scale, ...] = ()
    """If there are any, the member must pick one for `on_scale`."""
    details: Sequence[str] = ()
    """Sentences on which column became which field, and on what went unread."""


def match_file(name: str, content: bytes, profile: Profile) -> Matched:
    """Read an uploaded file, and find its places."""
    if exported := read_export(name, content):
        draft, skipped = exported
        own = {correction.place.id for correction in draft.corrections}
        places = (row.place for row in draft.matched if row.place.id not in own)
        kept = sum(profile.row_of(place) is None for place in places)
        return Matched(draft, len(draft.matched), skipped, kept=kept)
    file = read_personal(name, content)
    matched, doubtful, unmatched = _match_rows(file.rows, profile)
    saved, doubtful_saved, unmatched_saved = _match_rows(file.saved, profile)
    rated = {row.place.id for row in matched} | {old.place.id for old in profile.holdings.ratings}
    wants = dict.fromkeys(row.place for row in saved if row.place.id not in rated)
    return Matched(
        Draft(tuple(matched), (*doubtful, *doubtful_saved), tuple(wants)),
        len(file.rows),
        file.skipped,
        len(file.saved),
        unmatched + unmatched_saved,
        scales=file.scales,
        details=file.details,
    )


def on_scale(draft: Draft, scale: Scale) -> tuple[Draft, int]:
    """The draft with its scores as stars, and how many rows had no score on that scale."""

    def converted(rows: Sequence[DraftRow]) -> Iterator[DraftRow]:
        for row in rows:
            with suppress(ValueError):
                if not row.score:
                    yield row
                elif stars := to_stars(row.score, scale):
                    yield msgspec.structs.replace(row, stars=stars, score="")

    matched, doubtful = tuple(converted(draft.matched)), tuple(converted(draft.doubtful))
    left_out = len(draft.matched) + len(draft.doubtful) - len(matched) - len(doubtful)
    return msgspec.structs.replace(draft, matched=matched, doubtful=doubtful), left_out


def _match_rows(
    rows: Sequence[PersonalRow], profile: Profile
) -> tuple[list[DraftRow], list[DraftRow], list[str]]:
    """The rows whose place is beyond doubt, those with candidates, and the names of the rest."""
    view, matcher = profile.view, profile.linker.matcher
    matched, doubtful, unmatched = [], [], []
    for row in rows:
        spot = row.latitude, row.longitude
        given = Snapshot("", row.place_id, row.name, row.address, row.city, *spot)
        rated_at = int(row.rated_at.timestamp()) if row.rated_at else None
        with_place = partial(
            DraftRow, stars=row.stars, rated_at=rated_at, score="" if row.stars else row.score
        )
        if (linked := _certain_row(row, given, profile)) is not None:
            matched.append(with_place(Snapshot.of(view.place(linked))))
        elif found := matcher.match(row.name, f"{row.address}, {row.city}", *spot).rows:
            candidates = tuple(Snapshot.of(view.place(r)) for r in found[:MOST_CANDIDATES])
            shown = msgspec.structs.replace(given, city=row.city or ", ".join(row.areas))
            doubtful.append(with_place(shown, candidates=candidates))
        else:
            unmatched.append(row.name)
    return matched, doubtful, unmatched


def _certain_row(row: PersonalRow, given: Snapshot, profile: Profile) -> int | None:
    linked = profile.row_of(given)
    if linked is None and row.city:  # The town may be a neighbourhood, or spelt another way.
        linked = profile.row_of(msgspec.structs.replace(given, city=""))
    return linked if linked is not None and _is_there(row, profile.view.place(linked)) else None


def _is_there(row: PersonalRow, place: Place) -> bool:
    """Whether what a row says of where it is, if anything, is known to hold for its namesake."""
    if row.latitude is not None and place.latitude is not None:
        return True  # The matcher has compared them, and will have compared any addresses.
    if len(row.state) == len(place.state) == 2 and row.state.upper() != place.state.upper():
        return False
    names = (place.city, place.metro, place.state, *place.neighbourhoods)
    known = {city_key(name) for name in names if name}
    if row.city and (place.city or not (row.address and place.address)):
        return city_key(row.city, place.state) in known
    if row.address:
        return bool(place.address or place.city)
    if row.areas:
        return not known.isdisjoint(map(city_key, row.areas))
    return row.latitude is None


def additions(
    draft: Draft, profile: Profile, own: Sequence[Correction], diary: Sequence[DiaryEntry], now: int
) -> Additions:
    """What storing a draft would change, its doubtful rows aside.

    `own` are the corrections that the member has made for themself alone, and `diary` is what
    theirs holds.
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
        _new_entries(draft.diary, diary, profile, now),
    )


def _new_entries(
    given: Sequence[DiaryEntry], held: Sequence[DiaryEntry], profile: Profile, now: int
) -> tuple[DiaryEntry, ...]:
    """Those that the diary lacks. Two visits on one day are two, whatever their stars now are."""

    def key(entry: DiaryEntry) -> object:
        return _identity(entry.place, profile), entry.day, entry.went, fold(entry.note)

    unmatched, new = Counter(map(key, held)), []
    # A visit in the future would outrank every real one. It is tomorrow already in some places.
    latest = datetime.fromtimestamp(now, UTC).date() + timedelta(1)
    for entry in (each for each in given if each.day <= latest):
        unmatched[same := key(entry)] -= 1
        if unmatched[same] < 0:
            new.append(msgspec.structs.replace(entry, place=_current(entry.place, profile)))
    check_diary_room(len(held), len(new))
    return tuple(new)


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
            f"That was not saved: one member can keep {MOST_CORRECTIONS:,} added places, and as "
            "many edited and closed ones."
        )
    return new
