"""Subcommands that read a table of users and print a table of predictions."""

import csv
import io
import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.options import DataOption
from bot.cli.output import progress_bars, show

if TYPE_CHECKING:
    from engine.batch import Batch

_ROWS_A_WRITE = 500

NewRatings = Annotated[
    Path | None,
    typer.Option(metavar="NEW.csv", help="user_id,business_id,stars to add, without training."),
]


def predict(
    pairs: Annotated[Path, typer.Argument(metavar="PAIRS.csv", help="user_id,business_id")],
    model: Annotated[
        str | None,
        typer.Option(
            metavar="NAME", help="default, average, baseline, mf, rmf, bmf, umf or neighbors."
        ),
    ] = None,
    ratings: NewRatings = None,
    data: DataOption = None,
) -> None:
    """Predict a rating for each user and place in a CSV file."""
    with _batch(data, model, ratings) as batch:
        _print(batch.predict(pairs))


def recommend(
    users: Annotated[Path, typer.Argument(metavar="USERS.csv", help="user_id")],
    limit: Annotated[int, typer.Option(min=1, metavar="N", help="Places for each user.")] = 10,
    ratings: NewRatings = None,
    data: DataOption = None,
) -> None:
    """Print the best places for each user in a CSV file."""
    with _batch(data, None, ratings) as batch:
        _print(batch.recommend(users, limit))


@contextmanager
def _batch(data: Path | None, model: str | None, ratings: Path | None) -> Iterator["Batch"]:
    from bot.settings import load_settings
    from engine.batch import Batch, open_recommender
    from engine.training.rebuild import TrainOptions

    settings = load_settings(data)
    options = TrainOptions(model or settings.model, settings.learn_from_messages)
    with progress_bars() as progress:
        recommender = open_recommender(settings.data, options, progress)
    with closing(recommender):
        yield Batch(recommender, ratings)


def _print(rows: Iterator[Sequence[str]]) -> None:
    """Print rows as CSV, in blocks, because standard output may be unbuffered."""
    while block := list(islice(rows, _ROWS_A_WRITE)):
        text = io.StringIO()
        csv.writer(text, lineterminator="\n").writerows(block)
        if sys.stdout.isatty():
            show(text.getvalue().removesuffix("\n"))
        else:
            sys.stdout.write(text.getvalue())
