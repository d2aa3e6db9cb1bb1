"""nDCG@10 of the review index's fit alone, as each of its parts is added, and its speed.

    python -m benchmarks.review_fit DATA QUESTIONS.json

The arguments are those of `benchmarks.moods`, which measures the whole of `!find`.
"""

import argparse
import json
import time
from contextlib import closing
from pathlib import Path
from unittest.mock import patch

import numpy as np

from benchmarks.moods import DEPTH, HALVES, ndcg
from engine.reviews import fit
from engine.store import generations
from engine.store.catalogue import CatalogueReader, read_catalogue

WITHOUT = {
    "words and pairs": ("SMOOTHING", "TONE", "MOODS"),
    "with smoothing": ("TONE", "MOODS"),
    "and tone": ("MOODS",),
    "and moods": (),
}


def main() -> None:
    parser = argparse.ArgumentParser(description="Measure the fit of wishes to reviews.")
    parser.add_argument("data", type=Path)
    parser.add_argument("questions", type=Path)
    options = parser.parse_args()
    questions = json.loads(options.questions.read_text("utf-8"))
    path = generations.current(options.data).catalogue
    ids = [place.id for place in read_catalogue(path).places]
    print(f"{'':<18}{''.join(f'{half:>8}' for half in HALVES)}{'CPU ms':>8}")
    with closing(CatalogueReader(path)) as reader:
        for label, left_out in WITHOUT.items():
            scorer, gains, seconds = fit.WishScorer(reader.text), [], []
            with patch.dict(vars(fit), dict.fromkeys(left_out, 0)):
                for question, fitting in questions.items():
                    start = time.process_time()
                    found = scorer.fit(question)
                    seconds.append(time.process_time() - start)
                    rows = np.argsort(-found.scores)[:DEPTH] if found else []
                    gains.append(ndcg([ids[row] for row in rows], set(fitting)))
            halves = "".join(f"{np.mean(gains[first::2]):>8.3f}" for first in HALVES.values())
            print(f"{label:<18}{halves}{1000 * np.median(seconds):>8.1f}")


if __name__ == "__main__":
    main()
