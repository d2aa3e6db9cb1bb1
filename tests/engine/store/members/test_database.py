import asyncio
import sqlite3

import pytest

from engine.core.errors import ForkcastError
from engine.core.members import Correction, Preferences, Rating, Snapshot
from engine.store import members_file, members_schema
from engine.store.members import MemberStore
from engine.store.members.database import Database
from engine.store.restoring import restore
from tests.operating import query

PLACE = Snapshot("table", "1", "Rice Cart")


async def test_a_write_is_flushed_before_it_is_acknowledged(tmp_path):
    """A kill cannot show this: only a power cut loses what the system has not flushed."""
    async with Database.open(members_file.prepare(tmp_path)) as database:
        await database.write(
            ("CREATE TABLE seen AS SELECT synchronous FROM pragma_synchronous",),
        )
        assert await database.read("SELECT * FROM seen") == [(2,)]


async def test_no_serial_is_given_out_again_after_a_restore(tmp_path):
    async def serials():
        async with MemberStore.open(tmp_path) as store:
            await store.profiles.add_want("ann", PLACE)
            return {
                ("rating", await store.ratings.record("ann", Rating(PLACE, 4, "button", 1), ())),
                ("closed", await store.servers.correct("ann", Correction("closed", PLACE))),
                ("want", *query(store.path, "SELECT max(serial) FROM wants")[0]),
            }

    members_file.prepare(tmp_path)
    backup = members_file.back_up(tmp_path)
    before = await serials()
    members_file.path_in(tmp_path).unlink()
    restore(tmp_path, backup)

    assert before.isdisjoint(await serials())


async def test_nothing_is_called_saved_once_the_file_is_deleted(tmp_path):
    async with MemberStore.open(tmp_path) as store:
        store.path.unlink()
        with pytest.raises(ForkcastError, match="not saved"):
            await store.profiles.set_preferences("ann", Preferences(budget=1))


async def test_a_wrong_statement_is_not_blamed_on_the_disk(tmp_path):
    async with Database.open(members_file.prepare(tmp_path)) as database:
        with pytest.raises(sqlite3.OperationalError):
            await database.write(("INSERT INTO nowhere VALUES (1)",))


async def test_a_write_waits_for_a_checkpoint_under_way(tmp_path):
    async with MemberStore.open(tmp_path) as store:
        with members_schema.write_lock(tmp_path):
            writing = asyncio.create_task(store.profiles.add_want("ann", PLACE))
            assert not (await asyncio.wait([writing], timeout=0.2))[0]
        await writing
