"""A reply as lines of text, and as one line of JSON."""

import json
import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeAlias
from unicodedata import east_asian_width

from bot.core.replies import Reply
from bot.terminal.choices import Row
from engine.language.translation import speaking, tr

Line: TypeAlias = list[tuple[str, str]]
"""Pieces of text, each with the name of its style."""

_WIDTH = 88
_NAME_COLUMN = 44
_LONGEST_LINE = 1000
_LONGEST_NAME = 100
# Control characters start terminal escapes; the others break lines or reverse their order.
_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


@dataclass(frozen=True, slots=True)
class Answer:
    """A reply, with what the terminal made of its controls and attachments."""

    reply: Reply
    choices: list[Row] = field(default_factory=list)
    files: tuple[Path, ...] = ()
    whispered: bool = False
    """It is private, though the question was asked in a channel."""


def inert(text: str, longest: int = _LONGEST_LINE) -> str:
    """`text` on one line that can do nothing to a terminal."""
    return _ACTIVE.sub(" ", text if len(text) <= longest else text[: longest - 1] + "…")


def _inert_lines(answer: Answer) -> list[Line]:
    with speaking(answer.reply.language):
        return [[(inert(text), style) for text, style in line] for line in _lines(answer)]


def as_text(answer: Answer) -> str:
    return "\n".join("".join(text for text, _ in line) for line in _inert_lines(answer))


def as_json(answer: Answer) -> str:
    reply = answer.reply
    recorded = reply.recorded
    return json.dumps(
        {
            "text": as_text(answer),
            "places": [
                {"id": p.id, "name": p.name, "predicted": p.predicted, "average": p.average}
                for p in reply.places
            ],
            "recorded": recorded and {"id": recorded.id, "stars": _whole(recorded.stars)},
            "choices": [
                {"number": number, "label": action.label}
                for row in answer.choices
                for number, action in row.numbered.items()
            ],
            "files": [str(path) for path in answer.files],
            "private": reply.private,
            "problem": reply.problem,
        }
    )


def show(answer: Answer) -> None:
    if not sys.stdout.isatty():
        print(as_text(answer), flush=True)
        return
    from rich.console import Console
    from rich.text import Text

    # Text is never read as markup.
    lines = (Text.assemble(*line) for line in _inert_lines(answer))
    Console().print(Text("\n").join(lines), soft_wrap=True)


def _whole(stars: float) -> float:
    return int(stars) if stars == int(stars) else stars


def _lines(answer: Answer) -> Iterator[Line]:
    reply = answer.reply
    if answer.whispered:
        yield [(tr("Only you see this."), "dim")]
    yield [(reply.title, "bold red" if reply.problem else "bold")]
    yield from ([(line, "")] for note in reply.notes for line in note.split("\n"))
    yield from _places(answer)
    for section in reply.sections:
        if section.heading:
            yield [(section.heading, "bold")]
        yield from ([(f"  {line}", "")] for line in section.lines)
    if reply.poll is not None:
        yield [
            (
                tr("Poll (on Discord, members vote): {question}", question=reply.poll.question),
                "bold",
            )
        ]
        yield from ([(f"  {option}", "")] for option in reply.poll.answers)
    yield from ([(tr("Saved {path}", path=path), "")] for path in answer.files)
    if reply.footer:
        yield [(reply.footer, "dim")]
    if answer.choices:
        yield []
    # The prompt for the listed places comes first, next to them.
    for row in sorted(answer.choices, key=lambda row: not row.places):
        yield from _choices(row)


def _places(answer: Answer) -> Iterator[Line]:
    """A place that can be picked shows the number to type, and no other."""
    places = answer.reply.places
    numbers = (number for row in answer.choices if row.places for number in row.numbered)
    widths = [_columns(place.name) for place in places if place.number is not None]
    width = min(max(widths, default=0), _NAME_COLUMN)
    for place in places:
        name, mark = inert(place.name, _LONGEST_NAME), ""
        if place.number is not None:
            name += " " * (width - _columns(name))
            number = next(numbers, None)
            mark = f"[{number}]" if number else f"{place.number}."
        yield [(f"{mark:>4} ", "cyan"), (name, "bold"), (f"  {place.figures}", "yellow")]
        yield from ([(f"     {line}", "")] for line in place.lines)
        if place.link and place.number is None:
            yield [(f"     {place.link}", "dim")]


def _columns(text: str) -> int:
    """Chinese, Japanese and Korean characters take two columns each."""
    return len(text) + sum(east_asian_width(character) in "WF" for character in text)


def _choices(row: Row) -> Iterator[Line]:
    """The lines of a row of choices: as many to a line as fit, or one each if they have details."""
    if row.menu is not None:
        prompt = row.menu.prompt
        if row.places:
            # Translators: follows a menu's prompt, such as "Open a place". Brackets will do.
            prompt = tr("{prompt} by its number", prompt=prompt)
        elif row.takes_several:
            prompt = tr("{prompt} (one or more numbers)", prompt=prompt)
        yield [(prompt, "")]
    detailed = any(action.detail for action in row.numbered.values())
    line: Line = []
    for number, action in list(row.numbered.items())[row.places :]:
        tick = " ✓" if action.style == "chosen" else ""
        choice = [(f"[{number}] ", "cyan"), (inert(action.label, _LONGEST_NAME) + tick, "")]
        if action.detail:
            choice.append((f"  {action.detail}", "dim"))
        if line and (detailed or sum(len(text) for text, _ in line + choice) > _WIDTH):
            yield line
            line = []
        line += [("  ", ""), *choice] if line else choice
    if line:
        yield line
