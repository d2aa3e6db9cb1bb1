import asyncio
import sqlite3
import threading

import pytest

from engine.core.errors import ForkcastError
from engine.core.members import Correction, Preferences, Rating, Snapshot
from engine.store import members_file, members_schema
from engine.store.members import MemberStore
from engine.store.members.database import Database
from engine.store.restore import restore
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


@pytest.fixture
async def database(tmp_path):
    async with Database.open(members_file.prepare(tmp_path)) as database:
        await database.write(("CREATE TABLE seen (n INTEGER UNIQUE)",))
        yield database


def adding(*numbers):
    return [("INSERT INTO seen VALUES (?)", number) for number in numbers]


async def seen(database):
    return [n for (n,) in await database.read("SELECT n FROM seen ORDER BY rowid")]


async def test_writes_asked_for_at_once_take_turns_and_fail_alone(database):
    writes = (database.write(*adding(*numbers)) for numbers in ((1, 2), (3, 1), (4, 5)))
    first, second, third = await asyncio.gather(*writes, return_exceptions=True)

    assert (first, type(second), third) == (1, sqlite3.IntegrityError, 3)
    assert await seen(database) == [1, 2, 4, 5]


@pytest.mark.parametrize("turns", [1, 10, 100])
async def test_a_write_is_finished_though_its_caller_is_cancelled(database, turns):
    writing = asyncio.create_task(database.write(*adding(*range(200))))
    for _ in range(turns):
        await asyncio.sleep(0)
    writing.cancel()
    await database.drain()

    assert await seen(database) == [*range(200)]


async def test_closing_finishes_the_writes_and_ends_the_threads(tmp_path):
    path = members_file.prepare(tmp_path)
    before, slowly = set(threading.enumerate()), [("DELETE FROM wants",)] * 200
    async with Database.open(path) as database:
        writing = asyncio.create_task(database.write(*slowly, ("CREATE TABLE late AS SELECT 1",)))
        await asyncio.sleep(0)
        threads = set(threading.enumerate()) - before
    await writing

    assert query(path, "SELECT * FROM late") == [(1,)]
    for thread in threads:
        thread.join(10)
    assert threads and not any(thread.is_alive() for thread in threads)


async def test_a_large_row_is_built_off_the_event_loop(database):
    (builder,) = await database.load(lambda _: threading.current_thread(), "SELECT 1")
    assert builder is not threading.current_thread()


async def test_many_members_holdings_are_each_their_own(tmp_path):
    async with MemberStore.open(tmp_path) as store:
        members = [str(number) for number in range(45, 0, -1)]
        for member in members[1:]:
            await store.ratings.record(member, Rating(PLACE, 4, "button", int(member)), ())
        times = await store.from_each_holdings(members, lambda h: [r.rated_at for r in h.ratings])
    assert times == [[], *([int(member)] for member in members[1:])]


async def test_an_erasure_takes_the_writes_that_were_under_way(tmp_path):
    async with MemberStore.open(tmp_path) as store:
        places = (Snapshot("table", str(number), "Rice Cart") for number in range(50))
        writing = asyncio.gather(*(store.profiles.add_want("ann", place) for place in places))
        await asyncio.sleep(0)
        await store.erase("ann")
        await writing
    assert query(store.path, "SELECT * FROM wants") == []


async def test_many_members_stop_sharing_while_others_write(tmp_path):
    """Each waits for the write lock in one of asyncio's threads, and there are only so many."""
    async with MemberStore.open(tmp_path) as store:
        members = [f"m{number}" for number in range(40)]
        await asyncio.gather(*(store.sharing.start("club", name, name) for name in members))
        await asyncio.gather(
            *(store.sharing.stop("club", name) for name in members),
            *(store.profiles.add_want(name, PLACE) for name in members),
        )
        assert await store.sharing.sharers() == []
