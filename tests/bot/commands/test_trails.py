import asyncio

from bot import app as module
from bot.tasks import cancel


async def test_many_members_trails_leave_memory_between_sweeps(app, ana, bo, monkeypatch):
    monkeypatch.setattr(module, "_MOST_TRAILS", 2)
    monkeypatch.setattr(module, "_POSTING_SECONDS", 0.001)
    monkeypatch.setattr(app, "sweep", lambda: asyncio.sleep(0))
    store, member = app._services.store, ana.request.member_id
    watching = asyncio.create_task(app.watch())
    try:
        shown = await ana.do("find")
        assert store.profiles.unsaved_trail(member)
        await bo.do("find")
        async with asyncio.timeout(10):
            while store.profiles.unsaved_trail(member):  # noqa: ASYNC110
                await asyncio.sleep(0.001)
    finally:
        await cancel(watching)

    assert (await store.meet(member, None))[0].trail.looked_at[0] == shown.places[0].id
