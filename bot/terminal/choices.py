"""Buttons and menus as numbers that the next message can pick."""

import re
from dataclasses import dataclass
from itertools import count

from bot.core.replies import Action, Listing, Menu, Reply
from engine.core.errors import ForkcastError
from engine.language.translation import tr

_NAME_COMPARED = 30
_SCORE = re.compile(r"([1-5]) ?[★⭐]")
_PICKS = re.compile(r"[0-9]{1,3}(?:[ ,]+[0-9]{1,3})*")


@dataclass(frozen=True, slots=True)
class Row:
    """One row of controls, with the number of each choice."""

    numbered: dict[int, Action]
    menu: Menu | None = None
    places: int = 0
    """How many of its first choices are the reply's numbered places, and are shown there."""

    @property
    def takes_several(self) -> bool:
        return self.menu is not None and bool(self.menu.code)


@dataclass(frozen=True, slots=True)
class Picked:
    code: str
    values: tuple[str, ...] = ()


def number_choices(reply: Reply) -> list[Row]:
    """Number a reply's controls so that a score can never be taken for something else.

    A star button's number ends in its score: 1 to 5 for one row of stars, and 11 to 15, 21 to 25
    and so on for several. Beside star buttons, no other choice is numbered 1 to 5. With no
    stars, a listed place is picked by its number in the list.
    """
    groups = [_actions(control) for control in reply.controls]
    starred = [at for at, actions in enumerate(groups) if _is_star_row(actions)]
    listed = [place for place in reply.places if place.number is not None]
    menu_at = next((at for at, row in enumerate(reply.controls) if _lists(row, listed)), None)

    # The numbers that mean something, by the position of the control and of the choice in it.
    fixed: dict[tuple[int, int], int] = {}
    for rank, at in enumerate(starred, 1):
        tens = 10 * rank if len(starred) > 1 else 0
        scores = enumerate(map(_score, groups[at]))
        fixed |= {(at, index): tens + score for index, score in scores if score}
    if menu_at is not None and not starred:
        fixed = {(menu_at, index): place.number or 0 for index, place in enumerate(listed)}
    # A table's buttons come before its places, and keep their numbers however few those are.
    reserved = starred or (menu_at and not isinstance(reply.controls[0], Menu))
    free = count(1 + max([5 if reserved else 0, *fixed.values()]))

    return [
        Row(
            {fixed.get((at, index)) or next(free): action for index, action in enumerate(actions)},
            control if isinstance(control, Menu) else None,
            len(listed) if at == menu_at else 0,
        )
        for at, (control, actions) in enumerate(zip(reply.controls, groups, strict=True))
    ]


def pick(rows: list[Row], line: str) -> Picked | None:
    """The press that `line` stands for; None if it is an ordinary message."""
    if not rows or not _PICKS.fullmatch(line):
        return None
    numbers = list(dict.fromkeys(int(number) for number in re.findall("[0-9]+", line)))
    for number in numbers:
        if not any(number in row.numbered for row in rows):
            raise ForkcastError(
                tr("There is no choice {number}. Type a number shown in brackets.", number=number)
            )
    row = next(row for row in rows if numbers[0] in row.numbered)
    if row.menu is not None and row.takes_several and row.numbered.keys() >= set(numbers):
        codes = (row.numbered[number].code for number in numbers)
        return Picked(row.menu.code, tuple(code for code in codes if code))
    if len(numbers) > 1:
        raise ForkcastError(tr("Those cannot be picked together. Type one number."))
    return Picked(row.numbered[numbers[0]].code)


def _actions(control: Menu | tuple[Action, ...]) -> tuple[Action, ...]:
    if not isinstance(control, Menu):
        return control
    if control.code and any(choice.style == "chosen" for choice in control.choices):
        # On Discord a member unticks them all; here that needs a number of its own.
        return (*control.choices, Action(tr("None of these"), ""))
    return control.choices


def _lists(control: Menu | tuple[Action, ...], places: list[Listing]) -> bool:
    """Whether `control` is a menu that starts with these places. Either name may be cut short."""
    if not isinstance(control, Menu) or not 0 < len(places) <= len(control.choices):
        return False
    pairs = zip(control.choices, places, strict=False)
    return all(choice.label[:_NAME_COMPARED] == p.name[:_NAME_COMPARED] for choice, p in pairs)


def _score(action: Action) -> int | None:
    stars = _SCORE.fullmatch(action.label)
    return int(stars[1]) if stars else None


def _is_star_row(actions: tuple[Action, ...]) -> bool:
    scores = [score for action in actions if (score := _score(action))]
    return 0 < len(scores) == len(set(scores))
