"""Kill Forkcast at random moments, and check that nothing acknowledged is lost.

python -m benchmarks.kills [--kills 100] [--seed 0]
"""

import argparse
import sys
import tempfile
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from engine.training.rebuild import build_demo
from tests.killing import Trial


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        build_demo(Path(scratch))
        trial = Trial(Path(scratch), options.seed)
        jobs: dict[str, Callable[[float | None], list[str]]] = {
            "ratings": trial.during_ratings,
            "import": trial.during_import,
            "retrain": trial.during_retrain,
            "migration": trial.during_migration,
        }
        # One whole run of each says how long there is to aim at.
        faults, seconds = {}, {}
        for name, job in jobs.items():
            faults[name], seconds[name] = job(None), trial.seconds
        kills: Counter[str] = Counter()
        while kills.total() < options.kills:
            name = min(jobs, key=kills.__getitem__)
            before = trial.cut_short
            faults[name] += jobs[name](seconds[name])
            kills[name] += trial.cut_short - before

    print(f"{'during':10} {'kills':>5} {'faults':>6}")
    for name in jobs:
        print(f"{name:10} {kills[name]:5} {len(faults[name]):6}  {'; '.join(faults[name][:3])}")
    print(f"{len(trial.acknowledged):,} ratings were acknowledged")
    sys.exit(any(faults.values()))


if __name__ == "__main__":
    main()
