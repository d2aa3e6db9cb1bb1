"""Each member's own record: preferences, trail, to-try list and unconfirmed import."""

import msgspec

from engine.core.members import Draft, Preferences, Snapshot, Trail
from engine.store.members.database import SNAPSHOT, Database, snapshot_values, to_json


class ProfileStore:
    def __init__(self, database: Database) -> None:
        self._database = database
        self._trails: dict[str, Trail] = {}

    async def set_preferences(self, member: str, preferences: Preferences) -> None:
        sql = (
            "INSERT INTO members (member, preferences) VALUES (?, ?)"
            " ON CONFLICT (member) DO UPDATE SET preferences = excluded.preferences"
        )
        await self._database.write((sql, member, to_json(preferences)), member=member)

    def unsaved_trail(self, member: str) -> Trail | None:
        return self._trails.get(member)

    def note_trail(self, member: str, trail: Trail) -> None:
        """Every message moves a trail, which is not worth a disk flush: `save_trails` writes it."""
        self._trails[member] = trail

    def drop_trail(self, member: str) -> None:
        self._trails.pop(member, None)

    async def save_trails(self) -> None:
        saved = dict(self._trails)
        if not saved:
            return
        # WHERE TRUE tells SQLite's parser that ON starts no join.
        sql = (
            "INSERT INTO members (member, trail) SELECT key, value FROM json_each(?) WHERE TRUE"
            " ON CONFLICT (member) DO UPDATE SET trail = excluded.trail"
        )
        await self._database.write((sql, to_json(saved)))
        self._trails = {m: trail for m, trail in self._trails.items() if saved.get(m) is not trail}

    async def add_want(self, member: str, place: Snapshot) -> None:
        sql = f"INSERT OR IGNORE INTO wants (member, {SNAPSHOT}) VALUES (?{', ?' * 7})"
        await self._database.write((sql, member, *snapshot_values(place)), member=member)

    async def remove_want(self, member: str, serial: int) -> None:
        sql = "DELETE FROM wants WHERE member = ? AND serial = ?"
        await self._database.write((sql, member, serial), member=member)

    async def draft(self, member: str) -> tuple[str, Draft] | None:
        """Their unconfirmed import, and the token that its buttons carry."""
        rows = await self._database.read("SELECT token, body FROM drafts WHERE member = ?", member)
        return (rows[0][0], msgspec.json.decode(rows[0][1], type=Draft)) if rows else None

    async def set_draft(self, member: str, token: str, draft: Draft, now: int) -> None:
        """Replace their unconfirmed import. An empty draft just removes it."""
        if draft == Draft():
            await self._database.write(("DELETE FROM drafts WHERE member = ?", member))
        else:
            sql = "INSERT OR REPLACE INTO drafts VALUES (?, ?, ?, ?)"
            await self._database.write((sql, member, token, to_json(draft), now))

    async def expire_drafts(self, before: int) -> None:
        await self._database.write(("DELETE FROM drafts WHERE created_at < ?", before))
