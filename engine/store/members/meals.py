"""Meals together: who is at each table, what it chose, and how the diners rated it."""

from collections.abc import Mapping, Sequence
from datetime import date

import msgspec

from engine.core.dataset import SECONDS_PER_DAY
from engine.core.meals import SEATS, BroadTaste, DuePost, Meal, Seat
from engine.core.members import Snapshot
from engine.store.members.database import Database, Row, Statement, to_json
from engine.store.members.posts import cancelling_statement, owing_statement

SEATS_OUTLAST_MEAL = 5 * SECONDS_PER_DAY
WINNERS_KEPT = 35 * SECONDS_PER_DAY
"""How long a server's tables remember where it has been."""

_MEAL = """
    SELECT json_array(party, server, channel, opened_at, metro, json(vetoed), json(ballot), poll,
        json(winner), meal_at, event, asked)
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


class MealStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def meal(self, party: str) -> Meal | None:
        if not (rows := await self._database.read(_MEAL, party)):
            return None
        fields = zip(Meal.__struct_fields__, msgspec.json.decode(rows[0][0]), strict=True)
        return msgspec.convert(dict(fields), Meal, strict=False)

    async def seats(self, party: str) -> list[Seat]:
        sql = f"SELECT {_SEAT} FROM seats WHERE party = ? ORDER BY joined_at, rowid"
        return [_seat(row) for row in await self._database.read(sql, party)]

    async def sit(
        self, meal: Meal, seats: Sequence[Seat], now: int, owner: str | None = None
    ) -> None:
        """Seat or invite these while there is room, opening the table if it is new.

        A table with an `owner` is erased with them.
        """
        opening = (
            "INSERT OR IGNORE INTO meals (party, member, server, channel, opened_at, metro)"
            " VALUES (?, ?, ?, ?, ?, ?)"
        )
        await self._database.write(
            (opening, meal.party, owner, meal.server, meal.channel, meal.opened_at, meal.metro),
            *((_SIT, meal.party, now, *_values(seat)) for seat in seats),
        )

    async def leave(self, party: str, member: str) -> None:
        sql = "DELETE FROM seats WHERE party = ? AND member = ?"
        await self._database.write((sql, party, member))

    async def veto(self, party: str, place_ids: Sequence[str]) -> None:
        sql = (
            "UPDATE meals SET vetoed = (SELECT json_group_array(value) FROM ("
            "SELECT value FROM json_each(vetoed) UNION SELECT value FROM json_each(?)"
            ")) WHERE party = ?"
        )
        await self._database.write((sql, to_json(place_ids), party))

    async def lift_vetoes(self, party: str) -> None:
        await self._database.write(_update(party, vetoed="[]"))

    async def set_time(self, party: str, meal_at: int) -> None:
        """The time that its search names. That of a poll or a winner stands."""
        sql = "UPDATE meals SET meal_at = ? WHERE party = ? AND winner IS NULL AND poll = ''"
        await self._database.write((sql, meal_at, party))

    async def set_ballot(self, party: str, ballot: Sequence[Snapshot], meal_at: int) -> None:
        await self._database.write(_update(party, ballot=to_json(ballot), meal_at=meal_at))

    async def start_poll(self, result: DuePost, message: str) -> None:
        await self._database.write(_update(result.subject, poll=message), owing_statement(result))

    async def end_poll(self, party: str) -> None:
        await self._database.write(_update(party, poll=""))

    async def choose(
        self, meal: Meal, predicted: Mapping[str, float], question: DuePost | None, announced: bool
    ) -> None:
        """Store a meal's winner and time, or that it has no winner, and each diner's prediction.

        Unless it is being `announced` by the post that a poll owes, that post is called off.
        """
        winner, party = meal.winner and to_json(meal.winner), meal.party
        sql = "UPDATE seats SET predicted = ? WHERE party = ? AND member = ?"
        await self._database.write(
            _update(party, winner=winner, meal_at=meal.meal_at, poll="", event=""),
            *((sql, stars, party, member) for member, stars in predicted.items()),
            owing_statement(question) if question else cancelling_statement("question", party),
            *([] if announced else [cancelling_statement("result", party)]),
        )

    async def set_event(self, party: str, event: str) -> None:
        await self._database.write(_update(party, event=event))

    async def set_asked(self, party: str, early: bool) -> None:
        """If the diners were asked `early`, the post that would have asked them is called off."""
        cancelling = [cancelling_statement("question", party)] if early else []
        await self._database.write(_update(party, asked=True), *cancelling)

    async def winners(self, server: str, besides: str) -> list[Snapshot]:
        """Where a server's other tables have lately chosen to go."""
        sql = "SELECT winner FROM meals WHERE server = ? AND winner IS NOT NULL AND party <> ?"
        rows = await self._database.read(sql, server, besides)
        return [msgspec.json.decode(winner, type=Snapshot) for (winner,) in rows]

    async def shared_scores(self, meal: Meal, place: str, day: date) -> dict[str, float]:
        """By member, the stars that the diners who share in its server gave a place on a day."""
        rows = await self._database.read(
            "SELECT member, stars FROM seats CROSS JOIN sharing USING (member)"
            " CROSS JOIN diary USING (member)"
            " WHERE party = ? AND server = ? AND place_id = ? AND day = ? AND stars IS NOT NULL"
            " ORDER BY serial",
            *(meal.party, meal.server, place, str(day)),
        )
        return {row[0]: row[1] for row in rows}

    async def seats_of(self, member: str) -> list[tuple[Seat, int]]:
        """Their seat at each table, and when they took it or were invited to it."""
        sql = f"SELECT joined_at, {_SEAT} FROM seats WHERE member = ?"
        return [(_seat(row[1:]), row[0]) for row in await self._database.read(sql, member)]

    async def expire(self, now: int) -> None:
        """A seat lasts a day from joining or from the meal's time, and longer with a winner.

        Then only the winner is kept.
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
                " AND (winner IS NULL OR server IS NULL OR meal_at < ?)",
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


def _update(party: str, **columns: object) -> Statement:
    assignments = ", ".join(f"{column} = ?" for column in columns)
    return (f"UPDATE meals SET {assignments} WHERE party = ?", *columns.values(), party)
