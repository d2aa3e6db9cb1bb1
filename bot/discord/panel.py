"""A reply in Discord's components V2, which can put a button beside each place.

Such a message has no content, embed or poll, and can never be edited back to having one.
"""

import discord

from bot.core.replies import Action, Menu, Reply
from bot.discord import layout
from bot.discord.components import Item, rows_of_controls, side_button

_MOST_COMPONENTS = 40
_MOST_TEXT = 4000
_FOR_EACH_PLACE = 3
"""A section, its text and its button."""


def side_menu(reply: Reply) -> Menu | None:
    """The menu whose choices can stand beside the reply's last places."""
    for menu in reply.controls:
        if isinstance(menu, Menu) and menu.beside and 0 < len(menu.choices) <= len(reply.places):
            pairs = zip(menu.choices, reply.places[-len(menu.choices) :], strict=True)
            if all(choice.label.startswith(place.name) for choice, place in pairs):
                return menu
    return None


def panel_of(reply: Reply, asker: int, colour: int) -> discord.ui.LayoutView:
    """A reply with a button beside each place, or with their menu if those pass the limits."""
    files, menu = _files(reply), side_menu(reply)
    rows = rows_of_controls([control for control in reply.controls if control is not menu], asker)
    used = 3 + len(files) + _FOR_EACH_PLACE * len(reply.places) + sum(1 + len(r) for r in rows)
    texts = layout.pieces(reply, _MOST_TEXT) if menu and used <= _MOST_COMPONENTS else None
    if menu and texts:
        body = _with_side_buttons(texts, menu, asker)
    else:
        body = [discord.ui.TextDisplay(layout.whole(reply, _MOST_TEXT) or "…")]
        rows = rows_of_controls(reply.controls, asker)
    controls: list[Item] = [discord.ui.ActionRow(*items) for items in rows]
    view = discord.ui.LayoutView(timeout=None)
    view.add_item(discord.ui.Container(*body, *files, *controls, accent_colour=colour))
    view.stop()
    return view


def _with_side_buttons(texts: list[str], menu: Menu, asker: int) -> list[Item]:
    choices: list[Action | None] = [*menu.choices, None]
    choices = [None] * (len(texts) - len(choices)) + choices
    body: list[Item] = []
    for position, (text, choice) in enumerate(zip(texts, choices, strict=True)):
        if choice:
            button = side_button(menu.beside, choice, position, asker)
            body.append(discord.ui.Section(text or "…", accessory=button))
        elif text:
            body.append(discord.ui.TextDisplay(text))
    return body


def _files(reply: Reply) -> list[Item]:
    """A file that no component names would not be shown."""
    addresses = (f"attachment://{file.name}" for file in reply.attachments)
    return [
        discord.ui.MediaGallery(discord.MediaGalleryItem(address))
        if address.endswith(".png")
        else discord.ui.File(address)
        for address in addresses
    ]
