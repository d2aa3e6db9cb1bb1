"""Each member's own record: preferences, trail, to-try list and unconfirmed import."""

import asyncio

import msgspec

from engine.core.members import Draft, Preferences, Snapshot, Trail
from engine.store.members.database import SNAPSHOT, Database, Statement, snapshot_values, to_json


def preferences_statement(member: str, preferences: Preferences) -> Statement:
    sql = (
        "INSERT INTO members (member, preferences) VALUES (?, ?)"
        " ON CONFLICT (member) DO UPDATE SET preferences = excluded.preferences"
    )
    return (sql, member, to_json(preferences))


def want_statements(member: str, place: Snapshot) -> list[Statement]:
    """The statements that add a place which is not on the list yet.

    An entry with the same id and name is then of another branch, from before an import renumbered
    them. It gives the id up, and is still found by its address.
    """
    stale = (
        "UPDATE wants SET place_id = '~' || serial WHERE member = ? AND place_id = ? AND name = ?"
    )
    insert = f"INSERT INTO wants (member, {SNAPSHOT}) VALUES (?{', ?' * 7})"
    return [(stale, member, place.id, place.name), (insert, member, *snapshot_values(place))]


class ProfileStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._trails: dict[str, Trail] = {}

    async def set_preferences(self, member: str, preferences: Preferences) -> None:
        await self._database.write(preferences_statement(member, preferences), member=member)

    def unsaved_trail(self, member: str) -> Trail | None:
        return self._trails.get(member)

    def note_trail(self, member: str, trail: Trail) -> None:
        """Every message moves a trail, which is not worth a disk flush: `save_trails` writes it."""
        self._trails[member] = trail

    def drop_trail(self, member: str) -> None:
        self._trails.pop(member, None)

    async def save_trails(self, least: int = 1) -> None:
        """Write them, if at least this many are waiting."""
        if len(self._trails) < least:
            return
        saved = dict(self._trails)
        # WHERE TRUE tells SQLite's parser that ON starts no join.
        sql = (
            "INSERT INTO members (member, trail) SELECT key, value FROM json_each(?) WHERE TRUE"
            " ON CONFLICT (member) DO UPDATE SET trail = excluded.trail"
        )
        await self._database.write((sql, to_json(saved)))
        self._trails = {m: trail for m, trail in self._trails.items() if saved.get(m) is not trail}

    async def add_want(self, member: str, place: Snapshot) -> None:
        await self._database.write(*want_statements(member, place), member=member)

    async def remove_want(self, member: str, serial: int) -> None:
        sql = "DELETE FROM wants WHERE member = ? AND serial = ?"
        await self._database.write((sql, member, serial), member=member)

    async def draft(self, member: str) -> tuple[str, Draft] | None:
        """Their unconfirmed import, and the token that its buttons carry."""
        rows = await self._database.read("SELECT token, body FROM drafts WHERE member = ?", member)
        if not rows:
            return None
        return rows[0][0], await asyncio.to_thread(msgspec.json.Decoder(Draft).decode, rows[0][1])

    async def set_draft(self, member: str, token: str, draft: Draft, now: int) -> None:
        """Replace their unconfirmed import. An empty draft just removes it."""
        if draft == Draft():
            await self._database.write(("DELETE FROM drafts WHERE member = ?", member))
        else:
            sql = "INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?)"
            body = await asyncio.to_thread(to_json, draft)
            await self._database.write((sql, member, token, body, now))

    async def expire_drafts(self, before: int) -> None:
        await self._database.write(("DELETE FROM drafts WHERE created_at < ?", before))
