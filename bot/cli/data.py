"""Subcommands that import data and train on it."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import typer

from bot.cli.options import DataOption
from bot.cli.output import progress_bars, show
from engine.core.errors import ForkcastError
from engine.core.progress import Progress

Seed = Annotated[int, typer.Option(min=0, metavar="N", help="One seed gives one model.")]


def import_(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[PATH]...", help="Files, folders or archives; none repeats."),
    ] = None,
    town: Annotated[
        str | None,
        typer.Option(metavar="NAME", help='Download this town\'s places: "Burlington, VT".'),
    ] = None,
    with_: Annotated[
        Literal["google-local"] | None,
        typer.Option(
            "--with", metavar="google-local", help="Add Google's averages of 2021 to a US --town."
        ),
    ] = None,
    state: Annotated[
        list[str] | None, typer.Option(metavar="S", help="Only this state. Repeatable.")
    ] = None,
    city: Annotated[
        list[str] | None, typer.Option(metavar="C", help="Only this city. Repeatable.")
    ] = None,
    near: Annotated[str | None, typer.Option(metavar="CITY", help="Only around here.")] = None,
    radius: Annotated[
        str | None,
        typer.Option(
            metavar="15km", help="How far from --town (15km) or --near (40km), in km or mi."
        ),
    ] = None,
    category: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only this category; `all` takes every business."),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="FIELD=HEADING",
            help='Read a table\'s column as this field, as in "stars=Our verdict". Repeatable.',
        ),
    ] = None,
    scale: Annotated[
        str, typer.Option(metavar="0-10", help="The scale of scores whose values leave doubt.")
    ] = "",
    replace: Annotated[
        bool, typer.Option("--replace", help="Allow dropping most of the current places.")
    ] = False,
    seed: Seed = 0,
    data: DataOption = None,
) -> None:
    """Import a town, or Yelp, map or spreadsheet files, then train."""
    from bot.settings import load_settings
    from engine.core.selection import Selection
    from engine.importing.town_download import Network, TownRequest
    from engine.sources.tables.options import parse_options
    from engine.training.rebuild import TrainOptions, import_data

    settings = load_settings(data)
    selection = Selection(
        states=tuple(state or ()),
        cities=tuple(city or ()),
        categories=tuple(category or ()),
        near=near,
    )
    request = TownRequest(town, None if radius is None else _kilometres(radius), bool(with_))
    network = Network(
        settings.overpass_api, settings.google_local_url, lambda line: show(line, file=sys.stderr)
    )
    with _long_job() as progress:
        outcome = import_data(
            settings.data,
            paths or (),
            None if selection == Selection() else selection,
            tables=parse_options(column or (), scale),
            town=request,
            network=network,
            replace=replace,
            options=TrainOptions(settings.model, settings.learn_from_messages, seed),
            progress=progress,
        )
    show(*outcome.lines)
    _prepare_to_read(settings.data)


def train(seed: Seed = 0, data: DataOption = None) -> None:
    """Retrain on the catalogue and members' ratings."""
    from bot.settings import load_settings
    from engine.training.rebuild import TrainOptions, retrain

    settings = load_settings(data)
    options = TrainOptions(settings.model, settings.learn_from_messages, seed)
    with _long_job() as progress:
        outcome = retrain(settings.data, options=options, progress=progress)
    show(*outcome.lines)


def _prepare_to_read(data: Path) -> None:
    """Work out now what the bot's first free message would otherwise wait for."""
    from engine.language.derived import keep_in
    from engine.language.detection import read_word_lists
    from engine.reading.acts.tags import classifier

    keep_in(data)
    read_word_lists()
    classifier()


def _kilometres(radius: str) -> float:
    from engine.core.geo import parse_distance

    km = parse_distance(radius)
    if not km:
        raise ForkcastError(f"--radius {radius} is not a distance. Write it like 40km or 25mi.")
    return km


@contextmanager
def _long_job() -> Iterator[Progress]:
    """Progress bars, and SIGTERM treated as Ctrl-C so that unfinished files are removed."""
    previous = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with progress_bars() as progress:
            yield progress
    finally:
        signal.signal(signal.SIGTERM, previous)
