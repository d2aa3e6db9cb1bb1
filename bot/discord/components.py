"""Buttons and menus that hold their whole meaning in their ids, and so outlive a restart.

An id is "ASKER:SLOT:CODE": the member whose message it is (16 hex digits at most), the component's
position, which makes it unique, and the action's code. That fills Discord's 100 characters.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import discord

from bot.core.replies import Action, Menu, Reply
from bot.discord.markup import plain

MAX_CHOICES = 25
CHOICE_WIDTH = 100
_ROWS = _COLUMNS = 5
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
    """Whose message was pressed. It need not be who pressed."""
    code: str
    values: tuple[str, ...] = ()


def read_press(custom_id: str, picked: Sequence[str]) -> Press | None:
    """None if the component is not one of ours."""
    found = _ID.fullmatch(custom_id)
    if not found:
        return None
    asker, code = int(found[1], 16), found[2]
    codes = tuple(value.partition(":")[2] for value in picked)
    return Press(asker, code, codes) if code or not codes else Press(asker, codes[0])


def view_of(reply: Reply, asker: int) -> discord.ui.View:
    """The client reads presses itself, so the view is stopped, or discord.py would keep it."""
    view = discord.ui.View(timeout=None)
    for row, control in enumerate(reply.controls[:_ROWS]):
        slot = f"{asker:x}:{row}"
        if not isinstance(control, Menu):
            for column, action in enumerate(control[:_COLUMNS]):
                view.add_item(_button(action, f"{slot}{column}:{action.code}", row))
        elif control.choices:
            view.add_item(_select(control, f"{slot}:{control.code}", row))
    view.stop()
    return view


def _button(action: Action, custom_id: str, row: int) -> discord.ui.Button[discord.ui.View]:
    label = plain(action.label, 80) or "…"
    return discord.ui.Button(style=_STYLES[action.style], label=label, custom_id=custom_id, row=row)


def _select(menu: Menu, custom_id: str, row: int) -> discord.ui.Select[discord.ui.View]:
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
        row=row,
    )
