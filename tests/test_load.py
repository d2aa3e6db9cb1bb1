"""A moment of the load benchmark, without its clock: `python -m benchmarks.load` times it."""

from argparse import Namespace

from benchmarks.load import offer
from benchmarks.scratch import copy_of
from benchmarks.traffic import MIX, Traffic
from bot.commands.registry import COMMANDS
from engine.store import generations
from engine.store.catalogue import read_catalogue
from tests.loopback.process import Forkcast
from tests.loopback.server import Loopback


def test_the_mix_has_every_command_but_the_retrain_in_its_middle():
    assert {command.name for command in COMMANDS} - MIX.keys() == {"retrain"}


async def test_overlapping_commands_are_all_answered(demo_folder):
    with copy_of(demo_folder) as folder:
        traffic = Traffic(read_catalogue(generations.current(folder).catalogue).places, 300)
        await traffic.enrol(folder)
        async with Loopback.serve(10) as discord, Forkcast.bot(discord, folder) as bot:
            tally = await offer(discord, traffic, Namespace(rate=400, seconds=0.5, typed=0.1))
    assert sum(map(len, tally.seconds.values())) == 200
    assert (tally.unanswered, tally.turned_away) == ([], 0)
    assert " ERROR " not in bot.output
