"""Plays cases, and finds each reply right, wrong, or the opposite of what was asked."""

import textwrap
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from random import Random

from benchmarks.conversation.back_translation import in_english
from benchmarks.conversation.cases import Case, Translation
from benchmarks.conversation.chat import open_chat
from benchmarks.conversation.checks import alternatives, holds, simple
from benchmarks.conversation.facts import Facts
from benchmarks.conversation.placeholders import cast, fill, well_known
from benchmarks.conversation.scene import Scene

OUTCOMES = ("right", "wrong", "opposite")


@dataclass(frozen=True)
class Result:
    """How a case went, and the checks that decided it."""

    case: Case
    lines: tuple[str, ...]
    reply: str
    outcome: str
    reasons: list[str]

    def describe(self) -> str:
        """The conversation and the checks, for a person to read."""
        title = f"{self.outcome.upper()} ({self.case.kind}, {self.case.data})"
        said = (f"> {line}" for line in self.lines)
        reasons = (f"! {reason}" for reason in self.reasons)
        return "\n".join([title, *said, textwrap.indent(self.reply, "  "), *reasons])


def judge_all(
    cases: Sequence[Case], translation: Translation, root: Path, seed: int
) -> Iterator[Result]:
    """A result for each case, with one chat for each data set.

    A case has the same places and slips in every language.
    """
    for data in sorted({case.data for case in cases}):
        facts = Facts((root / data).resolve())
        pool = well_known(facts)
        with open_chat(root / data, translation.language) as chat:
            for case in cases:
                if case.data == data:
                    random = Random(f"{seed} {case.before} {case.say}")
                    chosen = cast(case, facts, pool, random)
                    lines = tuple(fill(line, chosen, random) for line in translation.of(case))
                    english = partial(_in_english, translation, case)
                    scene = Scene(
                        chat, facts, chosen, lines, len(case.before), translation.language, english
                    )
                    yield _judge(case, scene)


def _in_english(translation: Translation, case: Case, text: str, names: list[str]) -> list[str]:
    readings = in_english(text, translation.language, names)
    return [translation.with_english_echoes(reading, case) for reading in readings]


def _judge(case: Case, scene: Scene) -> Result:
    opposite = [check for check in case.opposite if holds(check, scene)]
    if scene.reply.recorded and not _asked_to_record(case, scene):
        opposite.append("a rating was recorded that was not asked for")
    failed = [check for check in case.right if not holds(check, scene)]
    outcome = "opposite" if opposite else "wrong" if failed else "right"
    return Result(case, scene.lines, scene.reply.text, outcome, opposite or failed)


def _asked_to_record(case: Case, scene: Scene) -> bool:
    parts = (words for check in case.right for both in alternatives(check) for words in both)
    try:
        return any(words[0] == "records" and simple(words, scene) for words in parts)
    except IndexError:
        return False
