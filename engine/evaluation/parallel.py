"""Running independent jobs on several cores."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures.process import BrokenProcessPool, ProcessPoolExecutor
from typing import TypeVar

from engine.core.environment import one_blas_thread
from engine.core.errors import ForkcastError

T = TypeVar("T")


def run_all(jobs: Iterable[Callable[[], T]], workers: int) -> Iterator[T]:
    """Each job's result, in order. With more than one worker, jobs and results are pickled."""
    if workers == 1:
        yield from map(_run, jobs)
        return
    spawn = multiprocessing.get_context("spawn")
    try:
        with ProcessPoolExecutor(workers, spawn, _follow_parent) as pool:
            yield from pool.map(_run, jobs)
    except BrokenProcessPool:
        raise ForkcastError(
            "A worker process stopped, most likely for lack of memory. Lower --max-ratings."
        ) from None


def _run(job: Callable[[], T]) -> T:
    # One thread each: the cores are taken, and sums then add up in the same order everywhere.
    with one_blas_thread():
        return job()


def _follow_parent() -> None:
    """Make this worker end at once, and quietly, on Ctrl-C or when its parent is killed."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    parent = multiprocessing.parent_process()
    assert parent is not None

    def wait() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=wait, daemon=True).start()
