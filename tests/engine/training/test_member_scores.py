"""Comparing what strangers see before and after a retrain must give no one rating away."""

from contextlib import closing

import numpy as np
import pytest

from bot.app import App
from bot.settings import Settings
from engine.batch import open_recommender
from engine.core.dataset import History
from engine.store import generations, members_file
from engine.training.rebuild import TrainOptions, import_data, retrain
from tests.operating import add_rating, query
from tests.talking import Speaker, write_places

NAMES = {f"p{number}": f"Canteen {chr(65 + number)}{chr(75 + number)}" for number in range(8)}


class Town:
    def __init__(self, folder, details):
        self.folder, self.details = folder, details

    def bring_in(self, ids):
        places = [(key, NAMES.get(key, key), self.details) for key in ids]
        import_data(self.folder, [write_places(self.folder.with_name("business.json"), *places)])

    def rate(self, members, stars, place="p0"):
        for member in members:
            self.unrate(member, place)
            add_rating(self.folder, member, place, NAMES[place], stars)

    def unrate(self, member, place="p0"):
        self.sql("DELETE FROM ratings WHERE member = ? AND place_id = ?", member, place)

    def sql(self, *statement):
        query(self.folder / "members.db", *statement)

    def seen(self):
        """A stranger's prediction for each place, and the count in `!status`."""
        with closing(open_recommender(self.folder, TrainOptions())) as served:
            rows = np.array([served.catalogue.row_of[key] for key in NAMES])
            predicted = served.trained.scorer(History()).predict(rows)
            return [*predicted.tolist(), served.trained.info.member_ratings]

    def retrained(self):
        retrain(self.folder)
        return self.seen()


@pytest.fixture(params=[{}, {"stars": 3.5, "review_count": 3}], ids=["map", "few reviews"])
def town(tmp_path, request):
    town = Town(tmp_path / "data", request.param)
    town.bring_in(NAMES)
    members_file.prepare(town.folder)
    return town


def test_ratings_are_learned_five_at_a_time(town):
    seen = town.seen()
    for batch in "abcde", "fghij":
        for member in batch[:4]:
            town.rate(member, 1)
            assert town.retrained() == seen
        town.rate(batch[4], 1)
        before, seen = seen, town.retrained()
        assert seen[0] < before[0] - 0.1
        assert seen[-1] == before[-1] + 5


def test_a_members_other_ratings_do_not_show_through_their_generosity(town):
    town.rate("abcde", 5)
    seen = town.retrained()
    for place in NAMES.keys() - {"p0"}:
        town.rate("a", 1, place)
    assert town.retrained() == seen


async def say(town, members, line, via="slash"):
    async with App.open(Settings(data=town.folder)) as app:
        for member in members:
            await Speaker.named(app, member).but(via=via).do(line)


@pytest.mark.parametrize("via", ["slash", "message"])
async def test_changed_ratings_are_learned_five_at_a_time_too(town, via):
    untouched = town.seen()
    await say(town, "abcdefg", "rate id:p0 1")
    seen = town.retrained()
    await say(town, "abcd", "rate id:p0 5", via)
    assert town.retrained() == seen != untouched
    await say(town, "e", "rate id:p0 5", via)
    assert (town.retrained() == seen) == (via == "message")
    await say(town, "a", "unrate id:p0")
    assert town.retrained() == untouched


async def test_typed_ratings_leave_a_score_once_they_may_not_be_learned(town):
    untouched = town.seen()
    await say(town, "abcde", "rate id:p0 1", "message")
    retrain(town.folder, options=TrainOptions(learn_from_messages=True))
    assert town.seen() != untouched
    assert town.retrained() == untouched


@pytest.mark.parametrize("change", [lambda town: town.rate("a", 1), lambda town: town.unrate("a")])
def test_a_rating_that_leaves_takes_the_whole_score_until_five_more_come(town, change):
    untouched = town.seen()
    town.rate("abcdefg", 5)
    assert town.retrained() != untouched
    change(town)
    assert town.retrained() == town.retrained() == untouched
    town.rate("vwxyz", 5)
    assert town.retrained()[-1] >= 11


def test_shared_ratings_are_no_cover(town):
    untouched = town.seen()
    for member in "abcd":
        town.sql("INSERT INTO sharing (server, member, nickname) VALUES ('club', ?, '')", member)
    town.rate("abcde", 1)
    assert town.retrained() == untouched


def test_ratings_that_weigh_little_are_no_cover(town, monkeypatch):
    monkeypatch.setattr("engine.models.default.evidence.MEMBER_WEIGHT", 1)
    untouched = town.seen()
    for place in NAMES:
        town.rate("abcd", 4, place)
    town.rate("e", 1)
    assert town.retrained() == untouched


def test_an_import_carries_the_scores_to_the_new_rows(town):
    town.rate("abcde", 1)
    seen = town.retrained()
    town.rate("f", 5)
    town.bring_in(["Abbey Arms", *NAMES])
    assert town.seen() == pytest.approx(seen, abs=0.05)


def test_a_model_from_before_the_rule_is_rebuilt_if_it_holds_members_ratings(town):
    served = generations.current(town.folder)
    query(served.model, "DROP TABLE member_scores")
    untouched = town.seen()
    assert generations.current(town.folder) == served

    query(served.model, "UPDATE training SET member_ratings = 1")
    assert town.seen() == untouched
    assert generations.current(town.folder) != served
