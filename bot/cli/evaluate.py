"""The subcommand that scores the models."""

import json
import os
import sys
import textwrap
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.options import DataOption
from bot.cli.output import progress_bars, show

if TYPE_CHECKING:
    from engine.evaluation.report_tables import ReportTable
    from engine.evaluation.scorecards import Scores

MAX_WORKERS = 4
"""Each holds a copy of the data."""
WIDTH = 88


def evaluate(
    seed: Annotated[int, typer.Option(min=0, metavar="N", help="Chooses what is withheld.")] = 0,
    report: Annotated[
        Path | None,
        typer.Option(metavar="DIR", help="Also write a page with figures, and CSV files, here."),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print the scores as JSON.")] = False,
    model: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Only this model, beside the average. Repeatable."),
    ] = None,
    max_ratings: Annotated[
        int | None,
        typer.Option(min=1, metavar="N", help="Of more, use one region [default: 500000]."),
    ] = None,
    data: DataOption = None,
) -> None:
    """Score the models on ratings that they were not shown."""
    from bot.settings import load_settings
    from engine.evaluation import protocols
    from engine.models.registry import MODEL_NAMES
    from engine.store import catalogue, generations

    folder = load_settings(data).data
    dataset = generations.load(folder, lambda served: catalogue.read_dataset(served.catalogue))
    if report is not None:
        # Find out now, and not after the long part, if the folder cannot be made.
        report.mkdir(parents=True, exist_ok=True)
    with progress_bars() as progress:
        evaluation = protocols.evaluate(
            dataset,
            seed,
            models=model or MODEL_NAMES,
            max_ratings=max_ratings or protocols.MAX_RATINGS,
            workers=min(os.cpu_count() or 1, MAX_WORKERS),
            progress=progress,
        )
    scores = evaluation.scores
    print(json.dumps(scores.as_dict()) if as_json else "\n".join(_lines(scores)), flush=True)
    if report is not None:
        from engine.evaluation.report import write_report

        show(f"Wrote {write_report(evaluation, report)}", file=sys.stderr)


def _lines(scores: "Scores") -> Iterator[str]:
    from engine.evaluation.report_tables import summary, tables

    for paragraph in (summary(scores), *scores.notes):
        yield textwrap.fill(paragraph, WIDTH)
    for table in tables(scores):
        yield from ("", table.title, textwrap.fill(table.caption, WIDTH), "")
        yield from _aligned(table)


def _aligned(table: "ReportTable") -> Iterator[str]:
    rows = [table.header, *table.rows]
    label_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for label, *cells in rows:
        yield "  ".join(["", label.ljust(label_width), *map(str.rjust, cells, widths)])
