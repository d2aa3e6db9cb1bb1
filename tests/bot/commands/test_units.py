"""Which units a server's distances are in."""

import msgspec
import pytest

from tests.talking import words


@pytest.fixture
def in_the_us(app):
    recommender = app.upkeep.recommender
    recommender.info = msgspec.structs.replace(recommender.info, units="mi")


async def test_the_catalogues_country_decides_until_a_manager_does(in_the_us, ana):
    there = ana.in_server(manager=True)
    assert "Distances: miles" in words(await there.do("closed yayoi", "setup Old Harbor"))
    assert " ft" in (await there.do("find near pier 4")).places[1].figures
    assert "0 m" in (await there.do("setup km", "find near pier 4")).places[1].figures
