"""Tables: who is at each, what it chose, and how the diners rated that.

In the database a table is a row of `meals`, and its key is the column `party`.
"""

from collections.abc import Mapping, Sequence
from datetime import date

import msgspec

from engine.core.dataset import SECONDS_PER_DAY
from engine.core.members import Snapshot
from engine.core.tables import SEATS, BroadTaste, DuePost, Seat, Table
from engine.store.members.database import Database, Row, Statement, to_json
from engine.store.members.posts import cancelling_statement, owing_statement

SEATS_OUTLAST_MEAL = 5 * SECONDS_PER_DAY
WINNERS_KEPT = 35 * SECONDS_PER_DAY
"""How long a server's tables remember where it has been."""

_TABLE = """
    SELECT json_array(party, server, channel, opened_at, metro, json(vetoed), json(ballot), poll,
        json(winner), meal_at, event, asked, mark, called_off, language)
    FROM meals WHERE party = ?
"""
_SEAT = "member, nickname, joined, predicted, taste"
_SIT = f"""
    INSERT INTO seats (party, joined_at, {_SEAT})
    SELECT * FROM (SELECT ? AS party, ?, ?, ?, ? AS joined, ?, ?) AS new
    WHERE (SELECT count(*) FROM seats WHERE party = new.party AND joined = new.joined) < {SEATS}
    ON CONFLICT (party, member) DO UPDATE SET joined = 1, nickname = excluded.nickname,
        joined_at = excluded.joined_at, predicted = excluded.predicted, taste = excluded.taste
    WHERE excluded.joined AND NOT seats.joined
"""


class TableStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def table(self, key: str) -> Table | None:
        if not (rows := await self._database.read(_TABLE, key)):
            return None
        stored = zip(Table.__struct_fields__, msgspec.json.decode(rows[0][0]), strict=False)
        sql = f"SELECT {_SEAT} FROM seats WHERE party = ? ORDER BY joined_at, rowid"
        seats = [_seat(row) for row in await self._database.read(sql, key)]
        return msgspec.structs.replace(
            msgspec.convert(dict(stored), Table, strict=False),
            seats=tuple(seat for seat in seats if seat.joined),
            invited=tuple(seat for seat in seats if not seat.joined),
        )

    async def sit(
        self, table: Table, seats: Sequence[Seat], now: int, owner: str | None = None
    ) -> None:
        """Seat or invite these while there is room, opening the table if it is new.

        A table with an `owner` is erased with them.
        """
        opening = (
            "INSERT OR IGNORE INTO meals"
            " (party, member, server, channel, opened_at, metro, language)"
            " VALUES (?, ?, ?, ?, ?, ?, ?)"
        )
        opened = (table.server, table.channel, table.opened_at, table.metro, table.language)
        await self._database.write(
            (opening, table.key, owner, *opened),
            *((_SIT, table.key, now, *_values(seat)) for seat in seats),
        )

    async def leave(self, key: str, member: str) -> None:
        sql = "DELETE FROM seats WHERE party = ? AND member = ?"
        await self._database.write((sql, key, member))

    async def veto(self, key: str, place_ids: Sequence[str]) -> None:
        sql = (
            "UPDATE meals SET vetoed = (SELECT json_group_array(value) FROM ("
            "SELECT value FROM json_each(vetoed) UNION SELECT value FROM json_each(?)"
            ")) WHERE party = ?"
        )
        await self._database.write((sql, to_json(place_ids), key))

    async def lift_vetoes(self, key: str) -> None:
        await self._database.write(_update(key, vetoed="[]"))

    async def set_time(self, key: str, meal_at: int) -> None:
        """The time that its search names. That of a poll or a winner stands."""
        sql = "UPDATE meals SET meal_at = ? WHERE party = ? AND winner IS NULL AND poll = ''"
        await self._database.write((sql, meal_at, key))

    async def change(self, table: Table) -> None:
        """Store a table's mark and time. If it has no poll any more, it is owed no result."""
        await self._database.write(
            _update(table.key, mark=table.mark, meal_at=table.meal_at, poll=table.poll),
            *([] if table.poll else [cancelling_statement("result", table.key)]),
        )

    async def call_off(self, key: str) -> None:
        await self._database.write(
            _update(key, called_off=True, winner=None, poll="", event=""),
            ("DELETE FROM seats WHERE party = ?", key),
            *(cancelling_statement(kind, key) for kind in ("result", "question")),
        )

    async def set_ballot(self, key: str, ballot: Sequence[Snapshot], meal_at: int) -> None:
        await self._database.write(_update(key, ballot=to_json(ballot), meal_at=meal_at))

    async def start_poll(self, result: DuePost, message: str) -> None:
        await self._database.write(_update(result.subject, poll=message), owing_statement(result))

    async def end_poll(self, key: str) -> None:
        await self._database.write(_update(key, poll=""))

    async def choose(
        self,
        table: Table,
        predicted: Mapping[str, float],
        question: DuePost | None,
        announced: bool,
    ) -> None:
        """Store a table's winner and time, or that it has no winner, and each diner's prediction.

        Unless it is being `announced` by the post that a poll owes, that post is called off.
        """
        winner, key = table.winner and to_json(table.winner), table.key
        sql = "UPDATE seats SET predicted = ? WHERE party = ? AND member = ?"
        await self._database.write(
            _update(key, winner=winner, meal_at=table.meal_at, poll="", event=""),
            *((sql, stars, key, member) for member, stars in predicted.items()),
            owing_statement(question) if question else cancelling_statement("question", key),
            *([] if announced else [cancelling_statement("result", key)]),
        )

    async def set_event(self, key: str, event: str) -> None:
        await self._database.write(_update(key, event=event))

    async def set_asked(self, key: str, early: bool) -> None:
        """Note that the diners were asked. If `early`, the post that would ask is called off."""
        cancelling = [cancelling_statement("question", key)] if early else []
        await self._database.write(_update(key, asked=True), *cancelling)

    async def winners(self, server: str, besides: str) -> list[Snapshot]:
        """Where a server's other tables have lately chosen to go."""
        sql = "SELECT winner FROM meals WHERE server = ? AND winner IS NOT NULL AND party <> ?"
        rows = await self._database.read(sql, server, besides)
        return [msgspec.json.decode(winner, type=Snapshot) for (winner,) in rows]

    async def shared_scores(self, table: Table, place: str, day: date) -> dict[str, float]:
        """By member, the stars that the diners who share in its server gave a place on a day."""
        rows = await self._database.read(
            "SELECT member, stars FROM seats CROSS JOIN sharing USING (member)"
            " CROSS JOIN diary USING (member)"
            " WHERE party = ? AND server = ? AND place_id = ? AND day = ? AND stars IS NOT NULL"
            " ORDER BY serial",
            *(table.key, table.server, place, str(day)),
        )
        return {row[0]: row[1] for row in rows}

    async def seats_of(self, member: str) -> list[tuple[Seat, int]]:
        """Their seat at each table, and when they took it or were invited to it."""
        sql = f"SELECT joined_at, {_SEAT} FROM seats WHERE member = ?"
        return [(_seat(row[1:]), row[0]) for row in await self._database.read(sql, member)]

    async def expire(self, now: int) -> None:
        """A seat lasts a day from joining or from the meal's time, and longer with a winner.

        Then only the winner is kept, or that it was called off.
        """
        yesterday, eaten = now - SECONDS_PER_DAY, now - SEATS_OUTLAST_MEAL
        await self._database.write(
            (
                "DELETE FROM seats WHERE joined_at < ? AND NOT EXISTS (SELECT 1 FROM meals"
                " WHERE party = seats.party"
                " AND meal_at >= iif(joined AND (winner NOTNULL OR poll <> ''), ?, ?))",
                *(yesterday, eaten, yesterday),
            ),
            (
                "DELETE FROM meals WHERE max(opened_at, meal_at) < ?"
                " AND party NOT IN (SELECT party FROM seats)"
                " AND (winner IS NULL AND NOT called_off OR server IS NULL"
                " OR iif(called_off, max(opened_at, meal_at), meal_at) < ?)",
                *(yesterday, now - WINNERS_KEPT),
            ),
            ("DELETE FROM posts WHERE kind <> 'weekly' AND due_at < ?", eaten),
        )


def _seat(row: Row) -> Seat:
    member, nickname, joined, predicted, taste = row
    taste = msgspec.json.decode(taste, type=BroadTaste)
    return Seat(member, nickname, bool(joined), predicted, taste)


def _values(seat: Seat) -> Row:
    return seat.member, seat.nickname, seat.joined, seat.predicted, to_json(seat.taste)


def _update(key: str, **columns: object) -> Statement:
    assignments = ", ".join(f"{column} = ?" for column in columns)
    return (f"UPDATE meals SET {assignments} WHERE party = ?", *columns.values(), key)
