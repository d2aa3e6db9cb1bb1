import pytest

from bot.app import App
from bot.settings import Settings
from tests.simulated import simulate
from tests.talking import Clock


@pytest.fixture
async def town(data_folder, caplog):
    """The whole bot on the demo city, in a simulated server."""
    settings = Settings(data=data_folder)
    async with App.open(settings, clock=Clock()) as app, simulate(app, settings) as server:
        yield server
    assert not [record for record in caplog.get_records("call") if record.levelname == "ERROR"]
