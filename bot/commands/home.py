"""`!home` and `!setup`: where a member, and a server, eat by default."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import msgspec

from bot.core.context import Context
from bot.core.language_choice import speaking_to
from bot.core.replies import Action, Menu, Reply
from bot.core.spec import UNITS, Command, Option, Step, Values
from bot.views import wording
from bot.views.language_setting import (
    LANGUAGE,
    language_line,
    language_menu,
    read_language,
    without_language,
)
from bot.views.listings import MENU
from engine.core.errors import ForkcastError
from engine.core.geo import Area, parse_units
from engine.language.translation import mark, tr, trc
from engine.reading import searches
from engine.reading.searches import Search
from engine.recommender.worker import compute
from engine.search.location.gazetteer import area_name

CLEAR = ("clear", "none", "off", "remove", "reset")


async def locate(context: Context, text: str) -> Area:
    if (area := await compute(searches.locate, context.scope, text)) is None:
        raise unknown_area(context, text)
    return area


def unknown_area(context: Context, text: str) -> ForkcastError:
    known = wording.some([area_name(area) for area in context.finder.areas()], 12)
    unknown = tr(
        "I do not know where “{text}” is. Give a town, neighbourhood, "
        "landmark, street, postcode or coordinates.",
        text=wording.clip(text, 60),
    )
    covered = tr("My places are around {towns}.", towns=known) if known else ""
    return ForkcastError(f"{unknown} {covered}".strip())


class FormerHome(msgspec.Struct, frozen=True):
    area: Area | None = None


async def home(context: Context, where: str = "") -> Reply:
    if not where:
        return _show_home(context)
    former = FormerHome(context.preferences.home)
    undo = (context.undo("home-undo", former),)
    if where.lower() in CLEAR:
        await context.prefer(home=None)
        return Reply(tr("Your home is cleared"), controls=(undo,) if former.area else ())
    reply = _show_home(await context.prefer(home=await locate(context, where)))
    return replace(reply, controls=(*reply.controls, undo))


async def undo_home(context: Context, former: FormerHome) -> Reply:
    reply = _show_home(await context.prefer(home=former.area))
    undone = tr("Undone: your change of home.")
    return replace(reply, title=f"{undone} {reply.title}")


def _show_home(context: Context) -> Reply:
    area = context.preferences.home
    if area is None:
        how = tr(
            "Set it with {home} and a town, neighbourhood, postcode or coordinates.",
            home=context.spell("home"),
        )
        return Reply(tr("You have no home yet"), notes=(how,))
    return Reply(
        tr("Your home is {area}", area=area.label),
        notes=(tr("It is private: in a channel I use only its metro area."),),
        controls=(
            (
                context.action(tr("Best near me"), "find", Search("near me"), style="primary"),
                context.action(
                    trc("button", "Clear"), "home", "clear", in_place=True, style="danger"
                ),
            ),
        ),
    )


def _read_setup(context: Context, text: str) -> Values:
    text, language = without_language(text)
    words, units = re.sub(r"(?i)\b(?:units?|^area)\b:?", " ", text).replace(",", ", ").split(), None
    if words and (units := parse_units(words[-1])):
        words.pop()
    elif words and (units := parse_units(words[0].rstrip(","))):
        words.pop(0)
    return {"area": " ".join(words).strip(", "), "units": units, "language": language}


class ServerChange(msgspec.Struct, frozen=True, omit_defaults=True):
    units: Literal["km", "mi"] | None = None
    area: str = ""
    """A town or neighbourhood, or a word that clears it."""
    metro: str = ""
    language: str | None = None
    """As the manager named it. Empty asks which there are."""


async def setup(context: Context, change: ServerChange) -> Reply:
    server = context.server
    if context.request.server is None:
        raise ForkcastError(tr("That sets up a server, so send it in one of its channels."))
    if change == ServerChange(language=""):
        menu = await language_menu(context, "setup", ServerChange)
        return Reply(language_line(server.language), controls=(menu,))
    language = await read_language(change.language) if change.language else server.language
    offered = context.finder.areas(limit=MENU)
    area = next((each for each in offered if change.metro == each.metro), server.area)
    units = change.units or server.units
    if change.area:
        cleared = change.area.lower() in CLEAR
        area = None if cleared else await locate(context.without_home(), change.area)
    if (area, units, language) != (server.area, server.units, server.language):
        await context.store.servers.configure(context.request.server, area, units, language)
        context = await context.reload()
    async with speaking_to(context):
        return _show_settings(context, offered)


def _show_settings(context: Context, offered: Sequence[Area]) -> Reply:
    def button(label: str, change: ServerChange) -> Action:
        return context.action(label, "setup", change, in_place=True)

    area, in_miles = context.server.area, context.server_units == "mi"
    metros = tuple(button(metro.label, ServerChange(metro=metro.metro)) for metro in offered)
    switch = button(
        tr("Use km") if in_miles else tr("Use miles"), ServerChange("km" if in_miles else "mi")
    )
    example = tr(
        "Change them with {setup} TOWN {units}.",
        setup=context.spell("setup"),
        units="km" if in_miles else "miles",
    )
    return Reply(
        tr("This server's settings"),
        notes=(
            tr("Area: {area}", area=area.label) if area else tr("Area: not set"),
            tr("Distances: miles") if in_miles else tr("Distances: km"),
            language_line(context.server.language),
            example,
        ),
        controls=(
            *([Menu(tr("Default area"), metros)] if len(metros) > 1 else []),
            (switch, button(tr("Choose a language"), ServerChange(language=""))),
        ),
    )


COMMANDS = (
    Command(
        "home",
        home,
        mark("Set where “near me” is, privately"),
        mark("TOWN"),
        # Translators: "clear" is a keyword, and stays as it is.
        (Option("where", mark("A neighbourhood, landmark, town or postcode; or: clear"), "area"),),
        personal=True,
    ),
    Command(
        "setup",
        setup,
        mark("Set this server's default area, units and language"),
        mark("TOWN miles"),
        (
            # Translators: "clear" is a keyword, and stays as it is.
            Option("area", mark("A town or neighbourhood; or: clear"), "area"),
            UNITS,
            LANGUAGE,
        ),
        read=_read_setup,
        access="manager",
    ),
)
STEPS = (Step("home-undo", undo_home, personal=True),)
