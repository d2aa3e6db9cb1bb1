"""Buttons and menus that hold their whole meaning in their ids, and so outlive a restart.

An id is "ASKER:SLOT:CODE": the member whose message it is (16 hex digits at most), the component's
position, which makes it unique, and the action's code. That fills Discord's 100 characters.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import discord

from bot.core.replies import MOST_BUTTONS, MOST_ROWS, Action, Form, Menu, Reply
from bot.discord.markup import plain

Item: TypeAlias = discord.ui.Item[Any]
Control: TypeAlias = Menu | tuple[Action, ...]

MAX_CHOICES = 25
CHOICE_WIDTH = 100
_ID = re.compile(r"([0-9a-f]+):\d+:(.*)", re.DOTALL)
_STYLES = {
    "plain": discord.ButtonStyle.secondary,
    "primary": discord.ButtonStyle.primary,
    "chosen": discord.ButtonStyle.success,
    "danger": discord.ButtonStyle.danger,
}


@dataclass(frozen=True, slots=True)
class Press:
    asker: int
    """The member whose message was pressed, who need not be the one who pressed it."""
    code: str
    values: tuple[str, ...] = ()


def read_press(custom_id: str, picked: Sequence[str]) -> Press | None:
    """The press that a component's id stands for. None if the component is not one of ours."""
    found = _ID.fullmatch(custom_id)
    if not found:
        return None
    asker, code = int(found[1], 16), found[2]
    codes = tuple(value.partition(":")[2] for value in picked)
    return Press(asker, code, codes) if code or not codes else Press(asker, codes[0])


def read_form(custom_id: str, rows: Sequence[Mapping[str, Any]]) -> Press | None:
    """A form that was sent in, as a press with what was typed as its values."""
    press = read_press(custom_id, ())
    blanks = (blank for row in rows for blank in row.get("components") or [row["component"]])
    return press and replace(press, values=tuple(blank.get("value") or "" for blank in blanks))


def codes_in(components: Sequence[object]) -> Iterator[str]:
    """The codes of a received message's buttons, however deep they lie."""
    for part in components:
        if isinstance(part, discord.Button) and (press := read_press(part.custom_id or "", ())):
            yield press.code
        if isinstance(part, discord.SectionComponent):
            yield from codes_in([part.accessory])
        yield from codes_in(getattr(part, "children", ()))


def rows_of_controls(controls: Sequence[Control], asker: int) -> list[list[Item]]:
    rows: list[list[Item]] = []
    for row, control in enumerate(controls[:MOST_ROWS]):
        slot = f"{asker:x}:{row}"
        if not isinstance(control, Menu):
            actions = enumerate(control[:MOST_BUTTONS])
            rows.append([_button(action, f"{slot}{at}:{action.code}") for at, action in actions])
        elif control.choices:
            rows.append([_select(control, f"{slot}:{control.code}")])
    return list(filter(None, rows))


def side_button(label: str, choice: Action, position: int, asker: int) -> Item:
    """The button beside a place. Its slot comes after those of the rows."""
    return _button(Action(label, ""), f"{asker:x}:{10 * MOST_ROWS + position}:{choice.code}")


def view_of(reply: Reply, asker: int) -> discord.ui.View:
    """The client reads presses itself, so the view is stopped, or discord.py would keep it."""
    view = discord.ui.View(timeout=None)
    for row, items in enumerate(rows_of_controls(reply.controls, asker)):
        for item in items:
            item.row = row
            view.add_item(item)
    view.stop()
    return view


def modal_of(form: Form, asker: int) -> discord.ui.Modal:
    modal = discord.ui.Modal(
        title=plain(form.title, 45) or "…", custom_id=f"{asker:x}:0:{form.code}"
    )
    for position, blank in enumerate(form.blanks):
        long = blank.longest > CHOICE_WIDTH
        box: Item = discord.ui.TextInput(
            custom_id=str(position),
            style=discord.TextStyle.paragraph if long else discord.TextStyle.short,
            placeholder=blank.example or None,
            required=blank.required,
            max_length=blank.longest,
        )
        modal.add_item(discord.ui.Label(text=blank.label, component=box))
    modal.stop()
    return modal


def _button(action: Action, custom_id: str) -> Item:
    label = plain(action.label, 80) or "…"
    return discord.ui.Button(style=_STYLES[action.style], label=label, custom_id=custom_id)


def _select(menu: Menu, custom_id: str) -> Item:
    several = bool(menu.code)
    options = [
        discord.SelectOption(
            label=plain(choice.label, CHOICE_WIDTH) or "…",
            value=f"{position}:{choice.code}",
            description=plain(choice.detail, CHOICE_WIDTH) or None,
            default=several and choice.style == "chosen",
        )
        for position, choice in enumerate(menu.choices[:MAX_CHOICES])
    ]
    return discord.ui.Select(
        custom_id=custom_id,
        placeholder=plain(menu.prompt, 150) or None,
        min_values=0 if several else 1,
        max_values=len(options) if several else 1,
        options=options,
    )
