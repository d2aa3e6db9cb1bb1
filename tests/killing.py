"""Killing Forkcast's processes at random moments, and inspecting what they leave."""

import asyncio
import json
import random
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from pathlib import Path

import psutil

from bot.app import App
from bot.core.requests import Person, Request
from bot.settings import Settings
from engine.store import backups, generations, members_file, members_schema
from engine.store.catalogue import read_catalogue

ORPHAN_SECONDS = 5

# As long as a real one on a large database, and harmful if half done.
NEXT_MIGRATION = """
CREATE TABLE moved AS SELECT * FROM ratings;
DELETE FROM ratings;
CREATE TABLE ballast AS
    WITH RECURSIVE n(i) AS (VALUES (1) UNION ALL SELECT i + 1 FROM n WHERE i < 100000)
    SELECT randomblob(60) AS bytes FROM n;
INSERT INTO ratings SELECT * FROM moved;
DROP TABLE moved;
"""
NEXT_VERSION = """
import sys
from pathlib import Path
from engine.store import members_file, members_schema
members_schema.MIGRATIONS = Path(sys.argv[1], "migrations")
print("migrating", flush=True)
members_file.prepare(Path(sys.argv[1]))
"""


class Trial:
    """A data folder whose processes are killed. Its methods return the faults they find."""

    def __init__(self, folder: Path, seed: int = 0) -> None:
        self.folder = folder
        self.acknowledged: set[tuple[str, str, float]] = set()
        self.cut_short = 0
        """How many processes were still at work when they were killed."""
        self.seconds = 0.0
        """How long the last one was at work."""
        self._random = random.Random(seed)
        self._rounds = 0
        self._ids = list(read_catalogue(generations.current(folder).catalogue).row_of)
        members_file.prepare(folder)

    def during_ratings(self, within: float | None) -> list[str]:
        self._rounds += 1
        name = f"member{self._rounds}"
        ids = self._random.sample(self._ids, 200)
        messages = [f"!rate id:{place} {self._random.randint(1, 5)}" for place in ids]
        lines, faults = self._kill(
            self._forkcast("chat", "--json", "--as", name, *messages), within
        )
        for line in lines:
            if line.startswith("{") and line.endswith("\n"):
                recorded = json.loads(line)["recorded"]
                self.acknowledged.add((f"terminal:{name}", recorded["id"], recorded["stars"]))
        return faults + self._inspect()

    def during_import(self, within: float | None) -> list[str]:
        return self._kill(self._forkcast("import"), within)[1] + self._inspect()

    def during_retrain(self, within: float | None) -> list[str]:
        return self._kill(self._forkcast("chat", "!retrain"), within)[1] + self._inspect()

    def during_migration(self, within: float | None) -> list[str]:
        """On a copy, by a pretend next version of Forkcast."""
        with tempfile.TemporaryDirectory() as scratch:
            copy = Path(scratch)
            path = members_file.back_up(self.folder, members_file.path_in(copy))
            shutil.copytree(members_schema.MIGRATIONS, copy / "migrations")
            (copy / "migrations" / "999_next.sql").write_text(NEXT_MIGRATION)
            command = [sys.executable, "-c", NEXT_VERSION, scratch]
            faults = self._kill(command, within)[1] + self._lost(path)
            faults += _damaged(copy)
            if subprocess.run(command, capture_output=True, check=False).returncode:
                faults.append("the migration could not be finished")
            if not backups.listed(copy, "before-migration"):
                faults.append("no backup before the migration")
            return faults + self._lost(path) + _leftovers(copy)

    def _forkcast(self, *arguments: str) -> list[str]:
        return [sys.executable, "-m", "bot.cli", "--data", str(self.folder), *arguments]

    def _kill(self, command: Sequence[str], within: float | None) -> tuple[list[str], list[str]]:
        """Kill it up to `within` seconds after its first line; with None, let it finish."""
        with subprocess.Popen(
            command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, encoding="utf-8"
        ) as process:
            assert process.stdout is not None
            lines = [process.stdout.readline()]
            started = time.perf_counter()
            children: list[psutil.Process] = []
            with suppress(psutil.NoSuchProcess):
                children = psutil.Process(process.pid).children(recursive=True)
            timer = threading.Timer(self._random.uniform(0, within or 0), process.kill)
            if within is not None:
                timer.start()
            reader = threading.Thread(target=lines.extend, args=(process.stdout,))
            reader.start()
            self.cut_short += process.wait() != 0
            self.seconds = time.perf_counter() - started
            timer.cancel()
            orphans = _survivors(children)
            reader.join()
        crashed = ["a traceback"] if any("Traceback" in line for line in lines) else []
        return lines, crashed + [f"orphan {child.pid}" for child in orphans]

    def _inspect(self) -> list[str]:
        serving = [] if asyncio.run(_serves(self.folder)) else ["no model serves"]
        lost = self._lost(members_file.path_in(self.folder))
        return serving + lost + _damaged(self.folder) + _leftovers(self.folder)

    def _lost(self, members: Path) -> list[str]:
        with closing(sqlite3.connect(members)) as db:
            stored = set(db.execute("SELECT member, place_id, stars FROM ratings"))
        return [f"lost {rating}" for rating in self.acknowledged - stored]


def _survivors(children: list[psutil.Process]) -> list[psutil.Process]:
    """Those still running after a grace period, which are then ended."""

    def alive(child: psutil.Process) -> bool:
        try:
            return child.is_running() and child.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    deadline = time.monotonic() + ORPHAN_SECONDS
    while (children := list(filter(alive, children))) and time.monotonic() < deadline:
        time.sleep(0.02)
    for child in children:
        child.kill()
    return children


async def _serves(folder: Path) -> bool:
    """Whether the generation that the kill left answers as it is, with no repair."""
    left = generations.current(folder)
    async with App.open(Settings(data=folder)) as app:
        reply = await app.run(Request(Person("terminal:check", "check"), "terminal"), "find", "")
        return bool(reply.places) and app.upkeep.recommender.generation == left


def _damaged(folder: Path) -> list[str]:
    faults = []
    for path in folder.rglob("*.db"):
        with closing(sqlite3.connect(path)) as db:
            if db.execute("PRAGMA integrity_check").fetchall() != [("ok",)]:
                faults.append(f"{path.name} is damaged")
    return faults


def _leftovers(folder: Path) -> list[str]:
    served = generations.find(folder)
    expected = {served.catalogue, served.model} if served else set()
    found = {*folder.glob("generations/*-[0-9]*"), *folder.glob("backups/*.unfinished*")}
    return [f"{path.name} was left" for path in found - expected]
