"""The messages that the bot owes channels, and each server's weekly table."""

import msgspec

from engine.core.tables import DuePost, Weekly
from engine.store.members.database import Database, Statement, to_json

_THAT_POST = "kind = ? AND subject = ? AND due_at = ?"


def owing_statement(post: DuePost) -> Statement:
    return (
        "INSERT OR REPLACE INTO posts VALUES (?, ?, ?, ?, ?, ?)",
        *msgspec.structs.astuple(post),
    )


def cancelling_statement(kind: str, subject: str) -> Statement:
    return ("DELETE FROM posts WHERE kind = ? AND subject = ?", kind, subject)


class PostStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    async def due(self, now: int) -> list[DuePost]:
        sql = "SELECT * FROM posts WHERE due_at <= ? ORDER BY due_at"
        return [DuePost(*row) for row in await self._database.read(sql, now)]

    async def stands(self, post: DuePost) -> bool:
        """Whether a post is still due. It may have been called off or put off since it was read."""
        sql = f"SELECT 1 FROM posts WHERE {_THAT_POST}"
        return bool(await self._database.read(sql, post.kind, post.subject, post.due_at))

    async def begin(self, post: DuePost, now: int) -> bool:
        """Note that it is about to be sent, if it still stands."""
        sql = f"UPDATE posts SET tried_at = coalesce(tried_at, ?) WHERE {_THAT_POST}"
        await self._database.write((sql, now, post.kind, post.subject, post.due_at))
        return await self.stands(post)

    async def finish(self, post: DuePost, again_at: int | None = None) -> None:
        key = (post.kind, post.subject, post.due_at)
        await self._database.write(
            (f"UPDATE posts SET due_at = ?, tried_at = NULL WHERE {_THAT_POST}", again_at, *key)
            if again_at
            else (f"DELETE FROM posts WHERE {_THAT_POST}", *key)
        )

    async def weekly(self, server: str) -> tuple[Weekly, DuePost] | None:
        """A server's weekly table, and its next post."""
        rows = await self._database.read(
            "SELECT weekly, posts.* FROM servers JOIN posts"
            " ON kind = 'weekly' AND subject = servers.server WHERE servers.server = ?",
            server,
        )
        return (
            (msgspec.json.decode(rows[0][0], type=Weekly), DuePost(*rows[0][1:])) if rows else None
        )

    async def start_weekly(self, weekly: Weekly, first: DuePost) -> None:
        sql = (
            "INSERT INTO servers (server, weekly, units) VALUES (?, ?, '')"
            " ON CONFLICT (server) DO UPDATE SET weekly = excluded.weekly"
        )
        await self._database.write((sql, first.server, to_json(weekly)), owing_statement(first))

    async def stop_weekly(self, server: str) -> None:
        await self._database.write(
            ("UPDATE servers SET weekly = NULL WHERE server = ?", server),
            cancelling_statement("weekly", server),
        )
