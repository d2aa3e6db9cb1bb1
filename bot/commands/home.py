"""`!home` and `!setup`: where a member, and a server, eat by default."""

import re

from bot.core.context import Context
from bot.core.replies import Menu, Reply
from bot.core.spec import Command, Option
from bot.core.worker import compute
from bot.views import wording
from bot.views.listings import MENU
from engine.core.errors import ForkcastError
from engine.core.geo import Area, parse_units

CLEAR = ("clear", "none", "off", "remove", "reset")


async def locate(context: Context, text: str) -> Area:
    finder = context.recommender.finder
    area = await compute(finder.locate, text, context.asker)
    if area is None:
        known = wording.some([area.label for area in finder.areas()], 12)
        covered = f" My places are around {known}." if known else ""
        raise ForkcastError(
            f"I do not know where “{wording.clip(text, 60)}” is. Give a town, neighbourhood, "
            f"street, postcode or coordinates.{covered}"
        )
    return area


async def home(context: Context, text: str) -> Reply:
    if text.lower() in CLEAR:
        await context.prefer(home=None)
        return Reply("Your home is cleared")
    if text:
        context = await context.prefer(home=await locate(context, text))
    area = context.preferences.home
    if area is None:
        example = f"{context.spell('home')} and a town, neighbourhood, postcode or coordinates"
        return Reply("You have no home yet", notes=(f"Set it with {example}.",))
    return Reply(
        f"Your home is {area.label}",
        notes=("It is private: in a channel I use only its metro area.",),
        controls=(
            (
                context.action("Best near me", "find near me", style="primary"),
                context.action("Clear", "home clear", in_place=True),
            ),
        ),
    )


async def setup(context: Context, text: str) -> Reply:
    server = context.server
    if context.request.server is None:
        raise ForkcastError("That sets up a server, so send it in one of its channels.")
    area, units = server.area, server.units
    words = re.sub(r"(?i)\b(?:units?|^area)\b:?", " ", text).replace(",", ", ").split()
    if words and (named := parse_units(words[-1])):
        units = named
        words.pop()
    elif words and (named := parse_units(words[0].rstrip(","))):
        units = named
        words.pop(0)
    where = " ".join(words).strip(", ")
    if where:
        area = None if where.lower() in CLEAR else await locate(context.without_home(), where)
    if (area, units) != (server.area, server.units):
        await context.store.servers.configure(context.request.server, area, units)
    metros = tuple(
        context.action(metro.label, f"setup {metro.metro} area", in_place=True)
        for metro in context.recommender.finder.areas(limit=MENU)
    )
    other = "km" if units == "mi" else "miles"
    return Reply(
        "This server's settings",
        notes=(
            f"Area: {area.label if area else 'not set'}",
            f"Distances: {'miles' if units == 'mi' else 'km'}",
            f"Change them with {context.spell('setup')} TOWN {other}.",
        ),
        controls=(
            *([Menu("Default area", metros)] if len(metros) > 1 else []),
            (context.action(f"Use {other}", f"setup {other}", in_place=True),),
        ),
    )


COMMANDS = (
    Command(
        "home",
        "Set where “near me” is, privately",
        home,
        "TOWN",
        (Option("where", "A town, neighbourhood, postcode or coordinates; or: clear"),),
        personal=True,
    ),
    Command(
        "setup",
        "Set this server's default area and units",
        setup,
        "TOWN miles",
        (
            Option("area", "A town or neighbourhood; or: clear"),
            Option("units", "For distances", choices=("km", "miles")),
        ),
        access="manager",
    ),
)
