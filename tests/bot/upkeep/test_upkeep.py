import asyncio
import weakref
from datetime import datetime, timedelta

import psutil
import pytest

from bot.settings import Settings
from bot.upkeep import Upkeep
from engine.core.errors import ForkcastError
from engine.store import backups, generations, members_file
from engine.training import rebuild
from tests.operating import add_rating, generation_files


@pytest.fixture
async def upkeep(data_folder):
    members_file.prepare(data_folder)
    upkeep = await Upkeep.start(Settings(data=data_folder))
    yield upkeep
    await upkeep.close()


async def ignore(text):
    pass


async def under_way(upkeep):
    """A retrain that has reported its first progress, and its process."""
    before, started = set(psutil.Process().children()), asyncio.Event()

    async def report(text):
        started.set()

    retrain = asyncio.create_task(upkeep.retrain(report))
    await started.wait()
    (worker,) = set(psutil.Process().children()) - before
    return retrain, worker


async def test_a_retrain_runs_alone_at_low_priority_and_is_switched_to(upkeep, data_folder):
    retrain, worker = await under_way(upkeep)

    assert upkeep.retraining
    assert worker.nice() != psutil.Process().nice() or worker.nice() == 19
    with pytest.raises(ForkcastError, match="already running"):
        await upkeep.retrain(ignore)

    assert "plain average" in await retrain
    assert upkeep.recommender.generation.model.name == "model-2.db"
    assert not upkeep.retraining


async def test_a_retrain_that_dies_leaves_the_old_model_serving(upkeep, data_folder):
    before = upkeep.recommender
    retrain, worker = await under_way(upkeep)
    worker.kill()

    with pytest.raises(ForkcastError, match="stopped early"):
        await retrain

    assert upkeep.recommender is before
    assert generation_files(data_folder) == ["catalogue-1.db", "model-1.db"]


async def test_closing_ends_a_retrain(upkeep):
    retrain, worker = await under_way(upkeep)

    await upkeep.close()

    assert not worker.is_running()
    with pytest.raises(asyncio.CancelledError):
        await retrain


async def test_an_old_generation_stays_open_for_the_replies_that_use_it(upkeep, data_folder):
    with upkeep.serving() as old:
        rebuild.import_data(data_folder)
        await upkeep.refresh()

        assert upkeep.recommender.generation == generations.current(data_folder) != old.generation
        assert len(old.reader.mentions("pierogi")[0]) > 0
        assert len(old.trained.ranker.similar(0)) > 0

    await upkeep.refresh()
    with pytest.raises(Exception, match="closed"):
        old.reader.mentions("birria")


async def test_an_old_generation_is_freed_even_if_it_refers_to_itself(upkeep, data_folder):
    upkeep.recommender.itself = upkeep.recommender
    catalogue = weakref.ref(upkeep.recommender.catalogue)
    rebuild.import_data(data_folder)

    await upkeep.refresh()

    assert catalogue() is None


async def test_a_retrain_frees_the_old_model_and_keeps_the_catalogue(upkeep, data_folder):
    catalogue, model = upkeep.recommender.catalogue, weakref.ref(upkeep.recommender.trained)
    rebuild.retrain(data_folder)

    await upkeep.refresh()

    assert model() is None
    assert upkeep.recommender.catalogue is catalogue
    assert len(upkeep.recommender.reader.mentions("pierogi")[0]) > 0


async def test_a_new_generation_that_cannot_be_loaded_is_not_served(upkeep, data_folder, caplog):
    before = upkeep.recommender
    rebuild.retrain(data_folder).generation.model.write_bytes(b"?" * 5000)

    await upkeep.refresh()
    await upkeep.refresh()

    assert upkeep.recommender is before
    assert caplog.text.count("Still serving the previous data") == 1


async def test_a_corrupt_model_is_rebuilt(data_folder):
    model = generations.current(data_folder).model
    model.write_bytes(model.read_bytes()[:20_000])

    upkeep = await Upkeep.start(Settings(data=data_folder))
    await upkeep.close()

    assert upkeep.recommender.generation.model.name == "model-2.db"


async def test_a_night_brings_a_backup_and_a_retrain_only_if_there_is_news(upkeep, data_folder):
    first = upkeep.recommender
    now = datetime.now().astimezone()
    noon = now.replace(hour=12) + timedelta(days=1)

    await upkeep.do_chores(noon)
    for number in range(5):
        add_rating(data_folder, f"member {number}")
    await upkeep.do_chores(noon + timedelta(hours=15))
    assert upkeep.recommender is first

    await upkeep.do_chores(noon + timedelta(hours=24))
    assert upkeep.recommender.trained.info.member_ratings == 5
    assert len(backups.listed(data_folder, "daily")) == 2
