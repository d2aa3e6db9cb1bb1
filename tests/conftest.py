import asyncio
import gc
import os
import shutil
import socket
from datetime import UTC, datetime, timedelta
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from tests.talking import Clock

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")
# Otherwise pytest-asyncio may make a default loop, which a later `asyncio.run` drops unclosed.
asyncio.set_event_loop(None)


@pytest.fixture(scope="session")
def refusing_address():
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}/"


@pytest.fixture(autouse=True)
def clean_environment(monkeypatch, refusing_address):
    """No test sees the developer's settings, or can reach a real service by default."""
    for name in list(os.environ):
        if name.startswith(("FORKCAST_", "DISCORD_")) and name != "FORKCAST_TEST_DATA":
            monkeypatch.delenv(name)
    monkeypatch.setenv("FORKCAST_OVERPASS_API", refusing_address)
    monkeypatch.setenv("FORKCAST_GOOGLE_LOCAL_URL", refusing_address)


@pytest.fixture(autouse=True)
def usual_garbage_collection():
    """A command that is run in this process tunes the collector, which later tests would feel."""
    thresholds = gc.get_threshold()
    yield
    gc.unfreeze()
    gc.set_threshold(*thresholds)


@pytest.fixture(autouse=True)
def dinner_time(monkeypatch):
    """Shut places come later in a list, so a bot that is given no clock starts at a meal time."""
    ahead = Clock().now + timedelta(hours=6) - datetime.now(UTC)
    clock = SimpleNamespace(now=lambda zone: datetime.now(zone) + ahead)
    monkeypatch.setattr("bot.app.datetime", clock)


@pytest.fixture(scope="session")
def real_data():
    """A folder of real data sets, which may not be redistributed."""
    folder = os.environ.get("FORKCAST_TEST_DATA")
    if not folder:
        pytest.skip("FORKCAST_TEST_DATA is not set")
    return Path(folder)


@pytest.fixture(scope="session")
def demo_folder(tmp_path_factory):
    """The demo city, imported and trained. Read it only."""
    from engine.training.rebuild import build_demo

    folder = tmp_path_factory.mktemp("demo")
    build_demo(folder)
    return folder


@pytest.fixture
def data_folder(demo_folder, tmp_path):
    """A copy of the demo city that a test may change."""
    return Path(shutil.copytree(demo_folder, tmp_path / "data"))
