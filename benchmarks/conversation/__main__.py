import argparse
from collections import Counter
from pathlib import Path

from benchmarks.conversation.cases import read_cases, read_translation
from benchmarks.conversation.judging import OUTCOMES, judge_all
from engine.language.translation import ENGLISH, languages

parser = argparse.ArgumentParser(description="Count the messages that get a right answer.")
parser.add_argument("root", type=Path, help="holds a data folder for each data set in the cases")
parser.add_argument("cases", type=Path, nargs="?", default=Path(__file__).parent / "held_out.toml")
parser.add_argument(
    "--failures",
    action="store_true",
    help="print each failing case; a held-out case that has been seen is no longer held out",
)
parser.add_argument("--seed", type=int, default=0, help="chooses the places and the slips")
parser.add_argument(
    "--language",
    choices=languages(),
    default=ENGLISH,
    help="play the translation that lies beside the cases, such as held_out.es.toml",
)
options = parser.parse_args()
try:
    cases = read_cases(options.cases)
    translation = read_translation(options.cases, options.language)
except (OSError, ValueError) as error:
    parser.error(str(error))

counts: dict[str, Counter[str]] = {}
for result in judge_all(cases, translation, options.root, options.seed):
    counts.setdefault(result.case.kind, Counter())[result.outcome] += 1
    if options.failures and result.outcome != "right":
        print(result.describe(), end="\n\n")

print(f"{'':12}{'cases':>9}" + "".join(f"{outcome:>9}" for outcome in OUTCOMES))
for kind, count in [*sorted(counts.items()), ("all", sum(counts.values(), Counter[str]()))]:
    cells = "".join(f"{count[outcome]:9}" for outcome in OUTCOMES)
    print(f"{kind:12}{count.total():9}{cells}{count['right'] / count.total():8.1%} right")
