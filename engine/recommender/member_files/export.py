"""Everything held about one member, as a CSV file that `!import` reads back."""

import asyncio
import csv
import io
import zipfile
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import TypeAlias

import msgspec

from engine.core.display import safe_cell
from engine.core.members import DiaryEntry, Draft, Holdings, Member, Rating, Snapshot
from engine.store.members import MemberStore

COLUMNS = (
    *("kind", "name", "stars", "date", "address", "city", "latitude", "longitude"),
    *("source", "id", "given", "predicted", "value", "visit"),
)
FILE_NAME = "forkcast-export.csv"
OWN = "just you"
"""The `given` cell of a place that was added or closed for the member alone."""
UNDATED = "day unknown"
"""The `visit` cell of a rating that stands for no visit."""
_ZIPPED_ABOVE = 9_000_000
"""Discord takes files of up to 10 MiB."""

Record: TypeAlias = Mapping[str, object]


async def export(store: MemberStore, member: Member, held: Holdings) -> tuple[str, bytes]:
    """The file's name and content."""
    replaced = await store.ratings.replaced(member.id)
    diary = await store.diary.entries(member.id)
    others: list[Record] = [{"kind": "member", "id": member.id}, *_profile(member)]
    others += [_place("to try", want.place) for want in held.wants]
    for made in await store.servers.authored(member.id):
        separator = "; " if any("," in name for name in made.categories) else ", "
        details = separator.join([*made.categories, *(["$" * made.price] if made.price else [])])
        scope = f"server {made.server}" if made.server else OWN
        others.append(
            {**_place(f"{made.kind} place", made.place), "given": scope, "value": details}
        )
    for server, nickname in await store.sharing.servers_of(member.id):
        others.append({"kind": "sharing in server", "id": server, "name": nickname})
    for seat, since in await store.tables.seats_of(member.id):
        kind = "joined a table" if seat.joined else "invited to a table"
        predicted = seat.predicted and round(seat.predicted, 3)
        others.append(
            {"kind": kind, "name": seat.nickname, "date": _date(since), "predicted": predicted}
        )
        usually = {"usually": seat.taste.usual} if seat.taste.usual else {}
        others += [
            {"kind": "taste at a table", "name": name, "date": _date(since), "value": stars}
            for name, stars in (usually | seat.taste.cuisines).items()
        ]
    _, draft = await store.profiles.draft(member.id) or ("", Draft())

    def records() -> Iterator[Record]:
        yield from (_rating("rating", rating) for rating in held.ratings if rating.serial)
        yield from (_rating("replaced rating", rating) for rating in replaced)
        yield from (_entry("visit" if e.went else "note", e) for e in diary)
        yield from others
        yield from (_entry("unconfirmed import", entry) for entry in draft.diary)
        for row in (*draft.matched, *draft.doubtful):
            yield {**_place("unconfirmed import", row.place), "stars": row.stars, "value": row.note}
        for place in (*draft.wants, *(correction.place for correction in draft.corrections)):
            yield _place("unconfirmed import", place)

    return await asyncio.to_thread(_write, records())


def _profile(member: Member) -> Iterator[Record]:
    preferences, trail = member.preferences, member.trail
    if home := preferences.home:
        position = {"latitude": home.latitude, "longitude": home.longitude}
        yield {"kind": "home", "name": home.label, "city": home.metro, **position}
    for name, value in msgspec.structs.asdict(preferences).items():
        if value and name != "home":
            text = "; ".join(value) if isinstance(value, tuple) else value
            yield {"kind": "preference", "name": name, "value": text}
    if trail.server:
        yield {"kind": "last server", "id": trail.server, "date": _date(trail.seen_at)}
    yield from ({"kind": "looked at", "id": place_id} for place_id in trail.looked_at)


def _place(kind: str, place: Snapshot) -> Record:
    return {"kind": kind, **msgspec.structs.asdict(place)}


def _rating(kind: str, rating: Rating) -> Record:
    return {
        **_place(kind, rating.place),
        "stars": rating.stars,
        "date": _date(rating.rated_at),
        "given": rating.given,
        "predicted": None if rating.predicted is None else round(rating.predicted, 3),
        "value": None if rating.average is None else f"average {rating.average:g}",
        "visit": None if rating.dated else UNDATED,
    }


def _entry(kind: str, entry: DiaryEntry) -> Record:
    # With a time after it, a spreadsheet does not rewrite the day in its own order.
    day = f"{entry.day}T12:00:00"
    return {**_place(kind, entry.place), "stars": entry.stars, "date": day, "value": entry.note}


def _date(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()


def _write(records: Iterable[Record]) -> tuple[str, bytes]:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    for record in records:
        writer.writerow({k: safe_cell(v) if isinstance(v, str) else v for k, v in record.items()})
    # The byte-order mark is how Excel learns that the file is UTF-8.
    content = text.getvalue().encode("utf-8-sig")
    if len(content) <= _ZIPPED_ABOVE:
        return FILE_NAME, content
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(FILE_NAME, content)
    return FILE_NAME.replace(".csv", ".zip"), packed.getvalue()
