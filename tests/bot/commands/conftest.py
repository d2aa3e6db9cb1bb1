from contextlib import asynccontextmanager

import pytest

from bot.app import App
from bot.settings import Settings
from engine.training.rebuild import import_data
from tests.talking import Clock, Speaker, write_places


@pytest.fixture
def clock():
    return Clock()


@pytest.fixture
def settings(data_folder):
    return Settings(data=data_folder)


@pytest.fixture
async def app(settings, clock):
    async with App.open(settings, clock=clock) as app:
        yield app


@pytest.fixture
def town(tmp_path, clock):
    @asynccontextmanager
    async def opened(*places, path=None):
        import_data(tmp_path / "town", [path or write_places(tmp_path / "b.json", *places)])
        async with App.open(Settings(data=tmp_path / "town"), clock=clock) as app:
            yield Speaker.named(app, "Ana"), Speaker.named(app, "Bo")

    return opened


@pytest.fixture
def ana(app):
    return Speaker.named(app, "Ana")


@pytest.fixture
def bo(app):
    return Speaker.named(app, "Bo")
