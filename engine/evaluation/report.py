"""One self-contained page of tables and figures, with the splits and predictions as CSV."""

import base64
import csv
from collections.abc import Iterable, Iterator, Mapping
from html import escape
from pathlib import Path

from engine.core.arrays import Floats
from engine.core.dataset import Dataset, Ratings
from engine.core.display import safe_cell
from engine.core.splits import TOLD_COUNTS
from engine.evaluation.figures import Chart, charts
from engine.evaluation.report_tables import ReportTable, summary, tables
from engine.evaluation.scorecards import Evaluation

PAGE = "report.html"

_HEAD = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>Forkcast evaluation</title>
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #1e293b; background: #fff;
       max-width: 68rem; margin: 2rem auto; padding: 0 1rem; }
h2 { margin-top: 2.5rem; border-bottom: 1px solid #cbd5e1; }
h3 { margin: 1.5rem 0 0; }
p, li { max-width: 46rem; }
section p, figcaption p { margin: 0.1rem 0 0.6rem; color: #475569; font-size: 0.92rem; }
section { overflow-x: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; white-space: nowrap; }
th, td { padding: 0.2rem 0.8rem; text-align: right; }
th:first-child { text-align: left; }
thead th { border-bottom: 2px solid #475569; }
tbody th { font-weight: 500; }
tbody tr:nth-child(even) { background: #f1f5f9; }
.figures { display: grid; gap: 0 2rem;
           grid-template-columns: repeat(auto-fit, minmax(min(26rem, 100%), 1fr)); }
figure { margin: 0; display: grid; grid-row: span 2; grid-template-rows: subgrid; }
img { width: 100%; }
</style>
<h1>Forkcast evaluation</h1>"""

_METHOD = (
    "Apart from the row marked leaky, no model saw the withheld ratings, or the published "
    "averages, review counts and review text, which include them. Each interval comes from "
    "resampling whole reviewers, and compares a model with the place's plain training average."
)


def write_report(evaluation: Evaluation, folder: Path | str) -> Path:
    """Write the page and three CSV files into `folder`, and return the page's path."""
    folder = Path(folder)
    folder.mkdir(parents=True, exist_ok=True)
    _write_csv(folder / "split.csv", _split_rows(evaluation))
    _write_csv(folder / "predictions.csv", _prediction_rows(evaluation))
    _write_csv(folder / "new-members.csv", _newcomer_rows(evaluation))
    (folder / PAGE).write_text("\n".join(_page(evaluation)), encoding="utf-8")
    return folder / PAGE


def _page(evaluation: Evaluation) -> Iterator[str]:
    scores = evaluation.scores
    yield _HEAD
    yield _tag("p", f"{summary(scores)} {_METHOD}")
    yield "<ul>" + "".join(_tag("li", note) for note in scores.notes) + "</ul>"
    yield "<h2>Scores</h2>"
    yield from map(_table, tables(scores))
    yield '<h2>Figures</h2><div class="figures">'
    yield from map(_figure, charts(evaluation))
    yield "</div></html>"


def _table(table: ReportTable) -> str:
    header = "".join(_tag("th", cell) for cell in table.header)
    rows = "\n".join(
        f"<tr>{_tag('th', label)}{''.join(_tag('td', cell) for cell in cells)}</tr>"
        for label, *cells in table.rows
    )
    return (
        f"<section>{_tag('h3', table.title)}{_tag('p', table.caption)}\n"
        f"<table><thead><tr>{header}</tr></thead><tbody>\n{rows}\n</tbody></table></section>"
    )


def _figure(chart: Chart) -> str:
    # As an image, an SVG can run no script and load nothing, whatever names it holds.
    source = "data:image/svg+xml;base64," + base64.b64encode(chart.svg).decode("ascii")
    return (
        f"<figure><figcaption>{_tag('h3', chart.title)}{_tag('p', chart.caption)}</figcaption>\n"
        f'<img alt="{escape(chart.title)}" src="{source}"></figure>'
    )


def _tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def _split_rows(evaluation: Evaluation) -> Iterator[Iterable[str]]:
    yield "user_id", "business_id", "stars", "part"
    for part, ratings in ("train", evaluation.split.train.ratings), ("test", evaluation.split.test):
        yield from ((*cells, part) for cells in _cells(evaluation.data, ratings, {}))


def _prediction_rows(evaluation: Evaluation) -> Iterator[Iterable[str]]:
    columns = dict(evaluation.predictions)
    if "default" in evaluation.chances:
        columns |= {f"p{n}": column for n, column in enumerate(evaluation.chances["default"].T, 1)}
    yield "user_id", "business_id", "stars", *columns
    yield from _cells(evaluation.data, evaluation.split.test, columns)


def _newcomer_rows(evaluation: Evaluation) -> Iterator[Iterable[str]]:
    """The told ratings, in the order told and with no predictions, and then the tested ones."""
    split = evaluation.newcomers
    columns = {
        f"{name}_told_{count}": column
        for name, predicted in evaluation.newcomer_predictions.items()
        for count, column in zip(TOLD_COUNTS, predicted, strict=True)
    }
    yield "user_id", "business_id", "stars", *columns, "part"
    blanks = [""] * len(columns)
    yield from ((*cells, *blanks, "told") for cells in _cells(evaluation.data, split.told, {}))
    yield from ((*cells, "test") for cells in _cells(evaluation.data, split.test, columns))


def _cells(
    data: Dataset, ratings: Ratings, columns: Mapping[str, Floats]
) -> Iterator[tuple[str, ...]]:
    return zip(
        (safe_cell(data.reviewers[row]) for row in ratings.reviewer.tolist()),
        (safe_cell(data.catalogue.places[row].id) for row in ratings.place.tolist()),
        map("{:g}".format, ratings.stars.tolist()),
        *(map("{:.6f}".format, column.tolist()) for column in columns.values()),
        strict=True,
    )


def _write_csv(path: Path, rows: Iterable[Iterable[str]]) -> None:
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)
