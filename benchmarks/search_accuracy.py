"""How often the intended name comes first, beside WRatio, and which names are beyond doubt.

    python -m benchmarks.search_accuracy PATH... [--seeds 104 105 106]

Each PATH is imported as a catalogue of its own. The first table has queries with one mistake, and
the others have rougher ones: two slips, an added word or a comment.
"""

import argparse
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from engine.importing.build import build_catalogue
from engine.store.catalogue import CatalogueReader, read_catalogue
from tests.engine.search.accuracy import absent_names, exact_names, first_places, rough_names
from tests.engine.search.mistyping import ROUGH


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--seeds", nargs="+", type=int, default=[104, 105, 106])
    options = parser.parse_args()
    groups = f"{'all queries':>26}{'with one answer':>26}{'absent names':>26}{'exact names':>18}"
    print(f"{'':31}{groups}")
    print(f"{'':24}{'names':>7}{_HEADINGS}{_HEADINGS}{_TRIED}{'offered':>8}{_TRIED}")
    mistaken, rough = [], {}
    for path in options.paths:
        with tempfile.TemporaryDirectory() as scratch:
            file = Path(scratch, "catalogue.db")
            build_catalogue([path], file)
            with closing(CatalogueReader(file)) as reader:
                catalogue = read_catalogue(file)
                names = sorted({place.name for place in catalogue.places})
                tally = first_places(catalogue, reader, names, options.seeds)
                rough[path] = rough_names(catalogue, reader, names, options.seeds)
                absent = list(absent_names(catalogue, reader, names))
                exact = list(exact_names(catalogue, reader, names))
        wrong = [(name, taken_for) for name, taken_for, _ in absent if taken_for]
        mistaken += wrong
        shares = "".join(_shares(tally, subset) for subset in ("all", "one answer"))
        offered = sum(offered for _, _, offered in absent)
        certain = f"{len(absent):10}{len(wrong):8}{offered:8}{len(exact):10}{sum(exact):8}"
        print(f"{str(path)[-23:]:24}{len(names):7}{shares}{certain}")
    for name, taken_for in mistaken:
        print(f"absent {name!r} was taken for {taken_for!r}")
    for path, tally in rough.items():
        ways = "".join(f"{way:>8}" for way in ("queries", "first", "!find", "by rows"))
        print(f"\n{str(path)[-23:]:24}{ways}{'wrongly certain':>17}")
        for kind in (*(kind.__name__ for kind in ROUGH), "all"):
            asked = tally[kind, "asked"]
            shares = "".join(
                f"{tally[kind, way] / asked:8.1%}" for way in ("first", "found", "listed")
            )
            print(
                f"{kind.replace('_', ' '):24}{asked:8}{shares}{tally[kind, 'wrongly certain']:17}"
            )


_TRIED = f"{'tried':>10}{'certain':>8}"
_HEADINGS = f"{'queries':>10}{'ours':>8}{'WRatio':>8}"


def _shares(tally: Counter[tuple[str, str]], subset: str) -> str:
    asked = tally[subset, "asked"]
    return f"{asked:10}{tally[subset, 'ours'] / asked:8.1%}{tally[subset, 'WRatio'] / asked:8.1%}"


if __name__ == "__main__":
    main()
