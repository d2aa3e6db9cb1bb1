"""`!prefs`: diet, budget, distance and how much price matters."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import msgspec

from bot.core.context import Context
from bot.core.replies import Action, Menu, Reply
from bot.core.spec import UNITS, Command, Option, Step, as_choices
from bot.views import wording
from bot.views.listings import MENU, many_menu
from engine.core.geo import format_distance
from engine.core.members import Preferences
from engine.core.places import DIETS
from engine.reading.searches import read_category
from engine.recommender.preferences import (
    EXAMPLE,
    THRIFT,
    PreferenceChange,
    apply_change,
    read_change,
)
from engine.recommender.worker import compute
from engine.search.query import Feature

BUDGETS = {"$": 1, "$$ or less": 2, "$$$ or less": 3, "any price": 0}
THRIFTS = {label: level for level, label in enumerate(THRIFT)}
CHAINS = {"no chains": True, "allow chains": False}
DISTANCES = (1, 2, 5, 10, 20)
_PANEL = ("diets", "budget", "within_km", "thrift", "no_chains", "at_tables")
"""The fields that are listed even when they are not set."""
_OPTIONS = {
    "diets": "diet",
    "within_km": "distance",
    "liked": "like",
    "disliked": "dislike",
    **{name: name for name in ("budget", "thrift", "no_chains", "units", "at_tables")},
}
"""For each field of the preferences, that of a change which sets it."""


def _menu(context: Context, prompt: str, field: str, options: Mapping[str, Any]) -> Menu:
    choices = (
        context.action(label, "prefs-menu", PreferenceChange(**{field: value}), in_place=True)
        for label, value in options.items()
    )
    return Menu(prompt, tuple(choices))


async def set_diet(context: Context, *, picks: tuple[str, ...]) -> Reply:
    diets = tuple(diet for diet in picks if diet in DIETS)
    changed = msgspec.structs.replace(context.preferences, diets=diets)
    return await _save(context, changed, ("diets",), menus=True)


async def pick_from_menu(context: Context, change: PreferenceChange) -> Reply:
    return await prefs(context, change, menus=True)


async def prefs(context: Context, change: PreferenceChange, *, menus: bool = False) -> Reply:
    """A change is answered with what it set. One made in the `menus` keeps them."""
    if change == PreferenceChange():
        lines = _lines(context)
        notes = (
            line for field, line in lines.items() if field in _PANEL or _is_set(context, field)
        )
        return Reply("Your preferences", tuple(notes), controls=_menus(context))
    category = partial(read_category, context.finder.index)
    changed = await compute(apply_change, change, context.preferences, context.units, category)
    given = [field for field, option in _OPTIONS.items() if getattr(change, option) is not None]
    return await _save(context, changed, _PANEL if change.reset else given, menus)


async def _save(context: Context, changed: Preferences, given: Sequence[str], menus: bool) -> Reply:
    former = context.preferences
    fields = [f for f in former.__struct_fields__ if getattr(former, f) != getattr(changed, f)]
    back = undo_of_preferences(context, *fields)
    context = _keeping_to(context, changed) if "diets" in given else context
    context = await context.with_preferences(changed)
    reply = _show(context, "Preferences saved", {*given, *fields})
    controls = _menus(context) if menus else ((back, _see_all(context)),)
    return replace(reply, controls=controls, undo=back)


def undo_of_preferences(context: Context, *fields: str) -> Action:
    """The button that puts these fields back as the context has them."""
    was = msgspec.json.encode({name: getattr(context.preferences, name) for name in fields})
    return context.undo("prefs-undo", was.decode())


async def undo(context: Context, was: str) -> Reply:
    """`was` is the JSON of the fields as they stood before."""
    fields = msgspec.json.decode(was)
    former = msgspec.convert(msgspec.to_builtins(context.preferences) | fields, Preferences)
    context = _keeping_to(context, former) if "diets" in was else context
    return _show(
        await context.with_preferences(former), "Undone: your change of preferences", fields
    )


def _keeping_to(context: Context, preferences: Preferences) -> Context:
    """The diets that are set take the place of those in the conversation. Allergies stay."""
    diets = [Feature(diet) for diet in preferences.diets]
    kept = (n for n in context.held.needs if n.allergy or not n.is_diet or n.meaning in diets)
    return context.holding(replace(context.held, needs=tuple(kept)))


def _show(context: Context, title: str, fields: Collection[str]) -> Reply:
    notes = (line for field, line in _lines(context).items() if field in fields)
    return Reply(title, tuple(notes), controls=((_see_all(context),),))


def _see_all(context: Context) -> Action:
    return context.action("All preferences", "prefs", in_place=True, role="aside")


def _is_set(context: Context, field: str) -> bool:
    return bool(getattr(context.preferences, field))


def _lines(context: Context) -> dict[str, str]:
    """How each field of the preferences stands."""
    now = context.preferences
    budget = f"{'$' * now.budget} or less" if now.budget else "any price"
    distance = format_distance(now.within_km, context.units) if now.within_km else "any"
    if now.within_km and now.home is None:
        distance += f" (once you set {context.spell('home')})"
    at_tables = "on" if now.at_tables else "only where you share"
    return {
        "diets": f"Diet: {', '.join(now.diets) or 'none'}",
        "budget": f"Budget: {budget}",
        "within_km": f"Distance from home: {distance}",
        "thrift": f"Price matters: {THRIFT[now.thrift]}",
        "no_chains": f"Chains: {'left out' if now.no_chains else 'shown'}",
        "hidden": f"Hidden: {wording.some(now.hidden[::-1], MENU) or 'nothing'}",
        "liked": f"Like: {', '.join(now.liked) or 'nothing named'}",
        "disliked": f"Dislike: {', '.join(now.disliked) or 'nothing named'}",
        "units": f"Units: {context.units}",
        "at_tables": f"Diet and budget at tables: {at_tables}",
    }


def _menus(context: Context) -> tuple[Menu, ...]:
    now = context.preferences
    distances = [*(f"{amount} {context.units}" for amount in DISTANCES), "anywhere"]
    chains = _menu(context, "Chains", "no_chains", CHAINS)
    lifts = (context.action(f"Show {name} again", "unhide", name) for name in now.hidden[::-1])
    return (
        many_menu(context, "Diet", [*DIETS, "none"], now.diets, "prefs-diet"),
        _menu(context, "Budget", "budget", BUDGETS),
        _menu(context, "Distance from home", "distance", as_choices(*distances)),
        _menu(context, "How much price matters", "thrift", THRIFTS),
        replace(chains, choices=(*chains.choices, *lifts)[:MENU]),
    )


COMMANDS = (
    Command(
        "prefs",
        prefs,
        "Your diet, budget and distance",
        EXAMPLE,
        (
            Option("diet", "Any of " + ", ".join(DIETS) + "; or: none"),
            Option("budget", "The most to pay", choices=BUDGETS),
            Option("distance", "From your home: 5 km, anywhere"),
            Option("price", "How much it matters", choices=THRIFTS, key="thrift"),
            Option("chains", "Whether lists have chains", choices=CHAINS, key="no_chains"),
            Option("like", "Cuisines that you like"),
            Option("dislike", "Cuisines that you dislike"),
            UNITS,
            Option(
                "tables",
                "Let your diet and budget shape a table, where others may guess them",
                choices={"on": True, "off": False},
                key="at_tables",
            ),
        ),
        aliases=("preferences",),
        read=lambda _, text: read_change(text),
        personal=True,
    ),
)
STEPS = (
    Step("prefs-menu", pick_from_menu, personal=True),
    Step("prefs-diet", set_diet, personal=True),
    Step("prefs-undo", undo, personal=True),
)
