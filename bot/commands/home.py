"""`!home` and `!setup`: where a member, and a server, eat by default."""

import re
from dataclasses import replace
from typing import Literal

import msgspec

from bot.core.context import Context
from bot.core.replies import Menu, Reply
from bot.core.spec import UNITS, Command, Option, Step, Values
from bot.views import wording
from bot.views.listings import MENU
from engine.core.errors import ForkcastError
from engine.core.geo import Area, parse_units
from engine.reading import searches
from engine.reading.searches import Search
from engine.recommender.worker import compute

CLEAR = ("clear", "none", "off", "remove", "reset")


async def locate(context: Context, text: str) -> Area:
    if (area := await compute(searches.locate, context.scope, text)) is None:
        raise unknown_area(context, text)
    return area


def unknown_area(context: Context, text: str) -> ForkcastError:
    known = wording.some([area.label for area in context.finder.areas()], 12)
    covered = f" My places are around {known}." if known else ""
    return ForkcastError(
        f"I do not know where “{wording.clip(text, 60)}” is. Give a town, neighbourhood, "
        f"landmark, street, postcode or coordinates.{covered}"
    )


class FormerHome(msgspec.Struct, frozen=True):
    area: Area | None = None


async def home(context: Context, where: str = "") -> Reply:
    if not where:
        return _show_home(context)
    former = FormerHome(context.preferences.home)
    undo = (context.undo("home-undo", former),)
    if where.lower() in CLEAR:
        await context.prefer(home=None)
        return Reply("Your home is cleared", controls=(undo,) if former.area else ())
    reply = _show_home(await context.prefer(home=await locate(context, where)))
    return replace(reply, controls=(*reply.controls, undo))


async def undo_home(context: Context, former: FormerHome) -> Reply:
    reply = _show_home(await context.prefer(home=former.area))
    return replace(reply, title=f"Undone: your change of home. {reply.title}")


def _show_home(context: Context) -> Reply:
    area = context.preferences.home
    if area is None:
        example = f"{context.spell('home')} and a town, neighbourhood, postcode or coordinates"
        return Reply("You have no home yet", notes=(f"Set it with {example}.",))
    return Reply(
        f"Your home is {area.label}",
        notes=("It is private: in a channel I use only its metro area.",),
        controls=(
            (
                context.action("Best near me", "find", Search("near me"), style="primary"),
                context.action("Clear", "home", "clear", in_place=True, style="danger"),
            ),
        ),
    )


def _read_setup(context: Context, text: str) -> Values:
    words, units = re.sub(r"(?i)\b(?:units?|^area)\b:?", " ", text).replace(",", ", ").split(), None
    if words and (units := parse_units(words[-1])):
        words.pop()
    elif words and (units := parse_units(words[0].rstrip(","))):
        words.pop(0)
    return {"area": " ".join(words).strip(", "), "units": units}


class ServerChange(msgspec.Struct, frozen=True, omit_defaults=True):
    units: Literal["km", "mi"] | None = None
    area: str = ""
    """A town or neighbourhood, or a word that clears it."""
    metro: str = ""


async def setup(context: Context, change: ServerChange) -> Reply:
    server = context.server
    if context.request.server is None:
        raise ForkcastError("That sets up a server, so send it in one of its channels.")
    offered = context.finder.areas(limit=MENU)
    area = next((each for each in offered if change.metro == each.metro), server.area)
    units = change.units or server.units
    if change.area:
        cleared = change.area.lower() in CLEAR
        area = None if cleared else await locate(context.without_home(), change.area)
    if (area, units) != (server.area, server.units):
        await context.store.servers.configure(context.request.server, area, units)
    units = units or context.catalogue_info.units
    metros = tuple(
        context.action(metro.label, "setup", ServerChange(metro=metro.metro), in_place=True)
        for metro in offered
    )
    other, switch = ("km", ServerChange("km")) if units == "mi" else ("miles", ServerChange("mi"))
    return Reply(
        "This server's settings",
        notes=(
            f"Area: {area.label if area else 'not set'}",
            f"Distances: {'miles' if units == 'mi' else 'km'}",
            f"Change them with {context.spell('setup')} TOWN {other}.",
        ),
        controls=(
            *([Menu("Default area", metros)] if len(metros) > 1 else []),
            (context.action(f"Use {other}", "setup", switch, in_place=True),),
        ),
    )


COMMANDS = (
    Command(
        "home",
        home,
        "Set where “near me” is, privately",
        "TOWN",
        (Option("where", "A neighbourhood, landmark, town or postcode; or: clear", "area"),),
        personal=True,
    ),
    Command(
        "setup",
        setup,
        "Set this server's default area and units",
        "TOWN miles",
        (
            Option("area", "A town or neighbourhood; or: clear", "area"),
            UNITS,
        ),
        read=_read_setup,
        access="manager",
    ),
)
STEPS = (Step("home-undo", undo_home, personal=True),)
