"""Turning a member's uploaded file into a draft."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

import msgspec

from engine.core.members import FIRST_YEAR, Draft, DraftRow, Snapshot
from engine.core.places import Place
from engine.importing.countries import country_of
from engine.importing.town_lookup import regions_named
from engine.importing.towns import city_key
from engine.recommender.profile import Profile
from engine.sources.cells.scales import Scale, to_stars

if TYPE_CHECKING:
    from engine.sources.personal_file import PersonalRow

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
    from engine.recommender.member_files.export_reader import read_export
    from engine.sources.personal_file import read_personal

    if exported := read_export(name, content):
        draft, skipped = exported
        own = {correction.place.id for correction in draft.corrections}
        places = (row.place for row in draft.matched if row.place.id not in own)
        kept = sum(profile.row_of(place) is None for place in places)
        return Matched(draft, len(draft.matched), skipped, kept=kept)
    file = read_personal(name, content)
    matched, doubtful, unmatched = _match_rows(file.rows, profile)
    saved, doubtful_saved, unmatched_saved = _match_rows(file.saved, profile)
    scored = {row.place for row in matched}
    rated = scored | {Snapshot.of(profile.view.place(row)) for row in profile.ratings}
    if not file.lists_visits:
        # A day with no score is a visit only at a place that the file scores on another.
        undated = partial(msgspec.structs.replace, day=None)
        saved = [row if row.place in scored else undated(row) for row in saved]
        doubtful_saved = list(map(undated, doubtful_saved))
    been = rated | {row.place for row in saved if row.day}
    wants = dict.fromkeys(row.place for row in saved if row.place not in been)
    matched += [row for row in saved if row.day or row.note]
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
    rows: Sequence["PersonalRow"], profile: Profile
) -> tuple[list[DraftRow], list[DraftRow], list[str]]:
    """The rows whose place is beyond doubt, those with candidates, and the names of the rest."""
    view, matcher = profile.view, profile.linker.matcher
    matched, doubtful, unmatched = [], [], []
    for row in rows:
        spot = row.latitude, row.longitude
        given = Snapshot("", row.place_id, row.name, row.address, row.city, *spot)
        if (linked := _certain_row(row, given, profile)) is not None:
            matched.append(_draft_row(row, view.place(linked)))
        elif found := matcher.match(row.name, f"{row.address}, {row.city}", *spot).rows:
            candidates = tuple(Snapshot.of(view.place(r)) for r in found[:MOST_CANDIDATES])
            where = filter(None, (row.city or row.neighbourhood, *row.regions, row.country))
            shown = msgspec.structs.replace(given, city=", ".join(where))
            likeliest = _draft_row(row, view.place(found[0]))
            doubtful.append(msgspec.structs.replace(likeliest, place=shown, candidates=candidates))
        else:
            unmatched.append(row.name)
    return matched, doubtful, unmatched


def _draft_row(row: "PersonalRow", place: Place) -> DraftRow:
    # Programs write 1 January 1970 for a day that they do not know.
    moment = _local(at, place) if (at := row.rated_at) and at.year >= FIRST_YEAR else None
    return DraftRow(
        Snapshot.of(place),
        row.stars,
        int(moment.timestamp()) if moment else None,
        score="" if row.stars else row.score,
        day=moment.date() if moment else None,
        note=row.note,
    )


def _local(moment: datetime, place: Place) -> datetime:
    """The time at the place. Only one in UTC, as Google and Yelp give theirs, changes its day."""
    if moment.utcoffset():
        return moment
    zone = ZoneInfo(place.timezone) if place.timezone else None
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)


def _certain_row(row: "PersonalRow", given: Snapshot, profile: Profile) -> int | None:
    linked = profile.row_of(given)
    if linked is None and row.city:  # The town may be a neighbourhood, or spelt another way.
        linked = profile.row_of(msgspec.structs.replace(given, city=""))
    return linked if linked is not None and _is_there(row, profile.view.place(linked)) else None


def _is_there(row: "PersonalRow", place: Place) -> bool:
    """Whether what a row says of where it is, if anything, is known to hold for its namesake."""
    if row.latitude is not None and place.latitude is not None:
        return True  # The matcher has compared them, and will have compared any addresses.
    names = (place.city, place.metro, *place.neighbourhoods)
    known = {city_key(name) for name in names if name}
    verdicts = {_lies_in(place, name) for name in row.regions if city_key(name) not in known}
    if row.country:
        verdicts.add(_lies_in(place, row.country, is_country=True))
    if False in verdicts or (verdicts == {None} and not (row.address and place.address)):
        return False
    if row.city and (place.city or not (row.address and place.address)):
        return city_key(row.city, place.state) in known | {city_key(place.state)}
    if row.address:
        return bool(place.address or place.city)
    if areas := {city_key(a) for a in (row.neighbourhood, *row.regions, row.country) if a}:
        return not areas.isdisjoint({*known, city_key(place.state)})
    return row.latitude is None


def _lies_in(place: Place, name: str, is_country: bool = False) -> bool | None:
    """Whether a place is in the state or country of this name. None if that cannot be told."""
    named = regions_named(name)
    if is_country:  # There, CA is Canada and never California.
        named = {region for region in named if not region[1]} or named
    elif place.state and city_key(name) == city_key(place.state):
        return True
    country = country_of(place)
    states = {(c, state) for c, state in regions_named(place.state) if state and country in ("", c)}
    countries = {country} if country else {c for c, _ in states}
    if not named or not countries:
        return False if len(name) == len(place.state) == 2 and not is_country else None
    return any(c in countries and (not s or not states or (c, s) in states) for c, s in named)
