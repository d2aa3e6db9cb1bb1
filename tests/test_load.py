"""A moment of the load benchmark, without its clock: `python -m benchmarks.load` times it."""

from bot.commands.registry import COMMANDS
from engine.store import generations
from engine.store.catalogue import read_catalogue
from tests.loopback.offering import offer
from tests.loopback.process import Forkcast
from tests.loopback.server import Loopback
from tests.loopback.traffic import MIX, Traffic


def test_the_mix_has_every_command_but_the_retrain_in_its_middle():
    assert {command.name for command in COMMANDS} - MIX.keys() == {"retrain"}


async def test_overlapping_commands_are_all_answered(data_folder):
    traffic = Traffic(read_catalogue(generations.current(data_folder).catalogue).places, 300)
    await traffic.enrol(data_folder)
    async with Loopback.serve(10) as discord, Forkcast.bot(discord, data_folder) as bot:
        tally = await offer(discord, traffic, rate=400, seconds=0.5, typed=0.1)
    assert sum(map(len, tally.seconds.values())) == 200
    assert (tally.unanswered, tally.turned_away) == ([], 0)
    assert " ERROR " not in bot.output
