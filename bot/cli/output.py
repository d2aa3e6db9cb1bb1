"""What the subcommands print: messages that may quote a data file, and progress."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from engine.core.progress import Progress


def show(*messages: str, file: TextIO | None = None) -> None:
    """Print each message, keeping its line breaks but none of its terminal escapes."""
    from bot.terminal.render import inert

    for message in messages:
        for line in message.split("\n"):
            print(inert(line), file=file)


@contextmanager
def progress_bars() -> Iterator[Progress]:
    if sys.stderr.isatty():
        with _bars() as progress:
            yield progress
        return
    seen: set[str] = set()

    def announce(stage: str, done: float) -> None:
        if stage not in seen:
            seen.add(stage)
            show(f"{stage}…", file=sys.stderr)

    yield announce


@contextmanager
def _bars() -> Iterator[Progress]:
    from rich import progress as widgets
    from rich.console import Console

    from bot.terminal.render import inert

    bars = widgets.Progress(
        widgets.TextColumn("{task.description}", markup=False),
        widgets.BarColumn(),
        widgets.TaskProgressColumn(),
        widgets.TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
    )
    tasks: dict[str, widgets.TaskID] = {}

    def advance(stage: str, done: float) -> None:
        if stage not in tasks:
            for earlier in tasks.values():
                bars.update(earlier, completed=1)
            tasks[stage] = bars.add_task(inert(stage), total=1)
        bars.update(tasks[stage], completed=done)

    with bars:
        yield advance
