"""The bot, driven through `forkcast chat --json` on a copy of a data folder."""

import itertools
import os
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import msgspec


class Shown(msgspec.Struct):
    """A place in a reply."""

    id: str
    predicted: float | None


class Recorded(msgspec.Struct):
    """A rating that a message stored."""

    id: str
    stars: float


class Choice(msgspec.Struct):
    """A button or a menu's entry."""

    number: int
    label: str


class Reply(msgspec.Struct):
    """One line of the bot's output."""

    text: str
    places: list[Shown]
    recorded: Recorded | None
    choices: list[Choice]
    private: bool
    problem: bool

    @property
    def ids(self) -> list[str]:
        """The places shown, in order."""
        return [place.id for place in self.places]

    @property
    def heading(self) -> str:
        """The first line."""
        return self.text.strip().partition("\n")[0]


class Chat:
    """One running conversation."""

    def __init__(self, process: subprocess.Popen[bytes]) -> None:
        self._process = process
        self._members = itertools.count()

    def play(self, lines: Sequence[str]) -> list[Reply]:
        """The replies to these lines, from a member who has never spoken."""
        self._say(f":as member{next(self._members)}")
        return [self._say(line) for line in lines]

    def _say(self, line: str) -> Reply:
        assert self._process.stdin and self._process.stdout
        self._process.stdin.write(f"{line}\n".encode())
        self._process.stdin.flush()
        answer = self._process.stdout.readline()
        if not answer:
            raise RuntimeError("The bot stopped before it answered.")
        return msgspec.json.decode(answer, type=Reply)


@contextmanager
def open_chat(data: Path, language: str = "") -> Iterator[Chat]:
    """A chat on a copy of the folder's catalogue and model. Its files go when it ends."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch, "data")
        shutil.copytree(data / "generations", folder / "generations")
        options = ["--data", str(folder), *(["--language", language] if language else [])]
        with subprocess.Popen(
            [sys.executable, "-m", "bot.cli", "chat", "--json", *options],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"TMPDIR": scratch, "PYTHONUTF8": "1"},
        ) as process:
            yield Chat(process)
