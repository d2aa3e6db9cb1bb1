"""Reading review ratings from gzip: our reader against DuckDB's read_json, on the same columns.

    python -m benchmarks.reading [REVIEWS.json.gz]
    python -m benchmarks.reading --google

With no file it invents a tenth of a release's reviews. DuckDB needs the `peers` dependencies.
`--google` instead compares our readers of Yelp's and Google Local's shapes, on the same reviews.
"""

import argparse
import json
import tempfile
import time
import tracemalloc
from collections.abc import Callable, Iterable, Iterator
from datetime import UTC, datetime
from importlib.metadata import version
from pathlib import Path

import numpy as np

from benchmarks.release.activity import Release
from benchmarks.release.packaging import write_gzip
from engine.importing.ratings import times_of
from engine.sources.files import Stream
from engine.sources.recognition import recognise
from engine.sources.records import ReadOptions

RUNS = 3


def with_forkcast(path: Path) -> tuple[int, float]:
    """The importer's own reader, which also checks each row, gathered into columns."""
    users, places, stars, dates = [], [], [], []
    with path.open("rb") as raw, Stream.open(path.name, raw) as stream:
        file = recognise(stream, ReadOptions(named=True))
        for batch in file.reviews() if file else ():
            users.append([review.user_id for review in batch])
            places.append([review.business_id for review in batch])
            dates.append([review.date for review in batch])
            stars.append(np.array([review.stars for review in batch]))
    return sum(map(len, users)), float(np.concatenate(stars).sum())


def with_duckdb(path: Path) -> tuple[int, float]:
    """Into DuckDB's own memory, with the schema given and every core allowed."""
    import duckdb  # type: ignore[import-not-found,unused-ignore]

    with duckdb.connect() as db:
        db.execute("SET enable_progress_bar = false")
        db.execute(
            "CREATE TABLE ratings AS FROM read_json(?, format = 'newline_delimited', columns ="
            " {user_id: 'VARCHAR', business_id: 'VARCHAR', stars: 'DOUBLE', date: 'VARCHAR'})",
            [str(path)],
        )
        ((count, total),) = db.execute("SELECT count(*), sum(stars) FROM ratings").fetchall()
    return count, total


def compare(path: Path) -> None:
    readers: dict[str, Callable[[Path], tuple[int, float]]] = {
        "forkcast": with_forkcast,
        f"duckdb {version('duckdb')}": with_duckdb,
    }
    times: dict[str, list[tuple[float, float]]] = {name: [] for name in readers}
    answers = set()
    for _ in range(RUNS):
        for name, read in readers.items():
            wall, cpu = time.perf_counter(), time.process_time()
            answers.add(read(path))
            times[name].append((time.perf_counter() - wall, time.process_time() - cpu))
    if len(answers) != 1:
        raise SystemExit(f"The readers disagree on the count and sum of stars: {answers}")
    print(f"{answers.pop()[0]:,} reviews, {path.stat().st_size / 1e6:,.0f} MB; best of {RUNS}")
    print(f"{'reader':<16}{'seconds':>9}{'CPU':>9}{'times ours':>12}")
    ours = min(times["forkcast"])[0]
    for name, runs in times.items():
        wall, cpu = min(runs)
        print(f"{name:<16}{wall:>9.2f}{cpu:>9.2f}{wall / ours:>12.2f}")


def as_google(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """Yelp's reviews in the shape of Google Local's, with ids as long as its own."""
    for block in blocks:
        rows = (
            {
                "user_id": row["user_id"][:21],
                "name": "A Reviewer",
                "time": int(
                    datetime.fromisoformat(row["date"]).replace(tzinfo=UTC).timestamp() * 1000
                ),
                "rating": int(row["stars"]),
                "text": row["text"],
                "pics": None,
                "resp": None,
                "gmap_id": row["business_id"].ljust(37, "0"),
            }
            for row in map(json.loads, block.splitlines())
        )
        yield "".join(json.dumps(row) + "\n" for row in rows).encode()


def streamed(path: Path) -> tuple[int, float, int]:
    """The count, and the sums of the stars and times, holding one batch at a time."""
    count, stars, seconds = 0, 0.0, 0
    with path.open("rb") as raw, Stream.open(path.name, raw) as stream:
        file = recognise(stream, ReadOptions(named=True))
        for batch in file.reviews() if file else ():
            count += len(batch)
            stars += sum(review.stars for review in batch)
            seconds += int(times_of(batch)[0].sum())
    return count, stars, seconds


def compare_shapes(scale: float, scratch: Path) -> None:
    paths = {"Yelp": scratch / "yelp.json.gz", "Google Local": scratch / "google.json.gz"}
    for path, shaped in zip(paths.values(), (iter, as_google), strict=True):
        with path.open("wb") as file:
            write_gzip(file, shaped(Release(scale).reviews()))
    cpu: dict[str, list[float]] = {name: [] for name in paths}
    answers = set()
    for _ in range(RUNS):
        for name, path in paths.items():
            start = time.process_time()
            answers.add(streamed(path))
            cpu[name].append(time.process_time() - start)
    if len(answers) != 1:
        raise SystemExit(f"The two shapes were read differently: {answers}")
    print(f"{answers.pop()[0]:,} reviews; best of {RUNS}")
    print(f"{'shape':<16}{'CPU':>9}{'peak MB':>9}")
    for name, path in paths.items():
        tracemalloc.start()
        streamed(path)
        print(f"{name:<16}{min(cpu[name]):>9.2f}{tracemalloc.get_traced_memory()[1] / 1e6:>9.0f}")
        tracemalloc.stop()


def main() -> None:
    parser = argparse.ArgumentParser(description="Time reading reviews against DuckDB.")
    parser.add_argument("reviews", type=Path, nargs="?")
    parser.add_argument("--scale", type=float, default=0.1)
    parser.add_argument("--google", action="store_true")
    options = parser.parse_args()
    if options.reviews:
        compare(options.reviews)
        return
    with tempfile.TemporaryDirectory() as scratch:
        if options.google:
            compare_shapes(options.scale, Path(scratch))
            return
        path = Path(scratch, "review.json.gz")
        with path.open("wb") as file:
            write_gzip(file, Release(options.scale).reviews())
        compare(path)


if __name__ == "__main__":
    main()
