"""Buttons and menus that hold their whole meaning in their ids, and so outlive a restart.

An id is "ASKER:SLOT:CODE": the member whose message it is (16 hex digits at most), the component's
position, which makes it unique, and the action's code. That fills Discord's 100 characters.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import discord

from bot.core.replies import Action, Menu, Reply
from bot.discord.markup import plain

MAX_CHOICES = 25
CHOICE_WIDTH = 100
_ROWS = _COLUMNS = 5
_ID = re.compile(r"([0-9a-f]+):\d+:(.*)", re.DOTALL)
_ROW = discord.ComponentType.action_row.value
_BUTTON = discord.ComponentType.button.value
_SELECT = discord.ComponentType.select.value
_STYLES = {
    "plain": discord.ButtonStyle.secondary.value,
    "primary": discord.ButtonStyle.primary.value,
    "chosen": discord.ButtonStyle.success.value,
    "danger": discord.ButtonStyle.danger.value,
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


class Controls(discord.ui.View):
    """A reply's rows, written straight as Discord's JSON.

    The client reads presses itself, so discord.py's items, which cost more than the rest of
    rendering, would have no use. The view is stopped, or discord.py would keep it for ever.
    """

    def __init__(self, reply: Reply, asker: int) -> None:
        super().__init__(timeout=None)
        self.stop()
        self.rows = [
            {"type": _ROW, "components": components}
            for row, control in enumerate(reply.controls[:_ROWS])
            if (components := _components(control, f"{asker:x}:{row}"))
        ]

    def to_components(self) -> list[dict[str, Any]]:
        return self.rows


def _components(control: Menu | tuple[Action, ...], slot: str) -> list[dict[str, Any]]:
    if isinstance(control, Menu):
        return [_select(control, f"{slot}:{control.code}")] if control.choices else []
    return [
        {
            "type": _BUTTON,
            "style": _STYLES[action.style],
            "label": plain(action.label, 80) or "…",
            "custom_id": f"{slot}{column}:{action.code}",
        }
        for column, action in enumerate(control[:_COLUMNS])
    ]


def _select(menu: Menu, custom_id: str) -> dict[str, Any]:
    several = bool(menu.code)
    options = [
        {
            "label": plain(choice.label, CHOICE_WIDTH) or "…",
            "value": f"{position}:{choice.code}",
            "default": several and choice.style == "chosen",
            **_optional("description", plain(choice.detail, CHOICE_WIDTH)),
        }
        for position, choice in enumerate(menu.choices[:MAX_CHOICES])
    ]
    return {
        "type": _SELECT,
        "custom_id": custom_id,
        "options": options,
        "min_values": 0 if several else 1,
        "max_values": len(options) if several else 1,
        **_optional("placeholder", plain(menu.prompt, 150)),
    }


def _optional(field: str, text: str) -> dict[str, str]:
    return {field: text} if text else {}
