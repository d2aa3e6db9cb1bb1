"""The `forkcast` command. Each subcommand imports what it needs, so that `--help` is instant."""

import io
import logging
import os
import sys
from typing import NoReturn

import typer

from bot.cli import backups, batch, data, evaluate, serve
from bot.cli.doctor import doctor
from bot.cli.options import DataOption
from bot.cli.output import show
from engine.core.errors import ForkcastError

cli = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)


@cli.callback()
def forkcast(data: DataOption = None) -> None:
    """Restaurant ratings for your own taste, on Discord. Start with `forkcast demo`."""
    if data is not None:
        os.environ["FORKCAST_DATA"] = str(data)


for _command in (
    serve.demo,
    data.import_,
    data.train,
    serve.run,
    serve.chat,
    batch.predict,
    batch.recommend,
    evaluate.evaluate,
    doctor,
    backups.backup,
    backups.restore,
):
    cli.command(_command.__name__.removesuffix("_"))(_command)


def main() -> None:
    _use_utf8()
    logging.basicConfig(format="%(message)s")
    try:
        cli(prog_name="forkcast")
    except ForkcastError as error:
        _fail(str(error))
    except OSError as error:
        subject = f"{error.filename}: " if error.filename else ""
        _fail(f"{subject}{error.strerror or error}. Check the path, its permissions and the disk.")
    except MemoryError:
        _fail("Out of memory. Import a smaller area with --state, --city, --near or --radius.")


def _use_utf8() -> None:
    """Windows would otherwise give a pipe its legacy code page, which has no stars."""
    for stream, encoding in (
        (sys.stdin, "utf-8-sig"),
        (sys.stdout, "utf-8"),
        (sys.stderr, "utf-8"),
    ):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="replace")


def _fail(message: str) -> NoReturn:
    show(f"Error: {message}", file=sys.stderr)
    sys.exit(1)
