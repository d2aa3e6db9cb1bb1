"""Everything held about one member, as a CSV file that `!import` reads back."""

import asyncio
import csv
import io
from collections.abc import Iterable, Iterator, Mapping
from datetime import UTC, datetime
from typing import TypeAlias

import msgspec

from engine.core.members import Holdings, Member, Rating, Snapshot
from engine.core.spreadsheet import safe_cell
from engine.store.members import MemberStore

COLUMNS = (
    *("kind", "name", "stars", "date", "address", "city", "latitude", "longitude"),
    *("source", "id", "given", "predicted", "value"),
)

Record: TypeAlias = Mapping[str, object]


async def export(store: MemberStore, member: Member, held: Holdings) -> bytes:
    replaced = await store.ratings.replaced(member.id)
    others: list[Record] = [{"kind": "member", "id": member.id}, *_profile(member)]
    others += [_place("to try", want.place) for want in held.wants]
    for made in await store.servers.authored(member.id):
        details = ", ".join([*made.categories, *(["$" * made.price] if made.price else [])])
        scope = f"server {made.server}" if made.server else "just you"
        others.append(
            {**_place(f"{made.kind} place", made.place), "given": scope, "value": details}
        )
    for server, nickname in await store.sharing.servers_of(member.id):
        others.append({"kind": "sharing in server", "id": server, "name": nickname})
    for nickname, joined_at in await store.sharing.parties_of(member.id):
        others.append({"kind": "joined a table", "name": nickname, "date": _date(joined_at)})
    if pending := await store.profiles.draft(member.id):
        for row in (*pending[1].matched, *pending[1].doubtful):
            others.append({**_place("unconfirmed import", row.place), "stars": row.stars})

    def records() -> Iterator[Record]:
        yield from (_rating("rating", rating) for rating in held.ratings if rating.serial)
        yield from (_rating("replaced rating", rating) for rating in replaced)
        yield from others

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
    }


def _date(seconds: int) -> str:
    return datetime.fromtimestamp(seconds, UTC).isoformat()


def _write(records: Iterable[Record]) -> bytes:
    text = io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    for record in records:
        writer.writerow({k: safe_cell(v) if isinstance(v, str) else v for k, v in record.items()})
    # The byte-order mark is how Excel learns that the file is UTF-8.
    return text.getvalue().encode("utf-8-sig")
