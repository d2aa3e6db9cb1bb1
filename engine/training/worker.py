"""The process that retrains beside a bot. It reports on standard output, a JSON array a line."""

import json
import os
import signal
import sys
import threading
import time
from pathlib import Path

from engine.core.environment import keep_little_free_memory
from engine.core.errors import ForkcastError

_HEARTBEAT_SECONDS = 0.25
_NICENESS = 19


def main(job: str) -> None:
    # Ctrl-C reaches the whole process group; the bot decides what becomes of this process.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if sys.platform != "win32":
        os.nice(_NICENESS)
    threading.Thread(target=_follow_parent, daemon=True).start()

    keep_little_free_memory()

    from engine.training.rebuild import TrainOptions, retrain

    steps: dict[str, int] = {}

    def report(stage: str, done: float) -> None:
        share = f" ({done:.0%})" if 0 < done < 1 else ""
        _send("progress", f"Step {steps.setdefault(stage, len(steps) + 1)}: {stage.lower()}{share}")

    folder, repair, options = json.loads(job)
    try:
        outcome = retrain(
            Path(folder),
            repair=repair,
            options=TrainOptions(**options),
            progress=report,
        )
    except ForkcastError as error:
        _send("failed", str(error))
    else:
        _send("done", " ".join(outcome.lines))


def _follow_parent() -> None:
    """A write fails once the bot is gone, however it ended, on every platform."""
    while True:
        _send("alive", "")
        time.sleep(_HEARTBEAT_SECONDS)


def _send(kind: str, text: str) -> None:
    try:
        os.write(sys.stdout.fileno(), json.dumps([kind, text]).encode() + b"\n")
    except OSError:
        os._exit(1)


if __name__ == "__main__":
    main(sys.argv[1])
