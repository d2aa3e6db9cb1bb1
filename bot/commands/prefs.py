"""`!prefs`: diet, budget, distance and how much price matters."""

from collections.abc import Mapping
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


def _menu(context: Context, prompt: str, field: str, options: Mapping[str, Any]) -> Menu:
    choices = (
        context.action(label, "prefs", PreferenceChange(**{field: value}), in_place=True)
        for label, value in options.items()
    )
    return Menu(prompt, tuple(choices))


async def set_diet(context: Context, *, picks: tuple[str, ...]) -> Reply:
    diets = tuple(diet for diet in picks if diet in DIETS)
    return await _save(context, msgspec.structs.replace(context.preferences, diets=diets), True)


async def prefs(context: Context, change: PreferenceChange) -> Reply:
    if change == PreferenceChange():
        return _show(context, "Your preferences")
    category = partial(read_category, context.finder.index)
    changed = await compute(apply_change, change, context.preferences, context.units, category)
    return await _save(context, changed, change.reset or change.diet is not None)


async def _save(context: Context, changed: Preferences, of_diets: bool) -> Reply:
    former = context.preferences
    context = _keeping_to(context, changed) if of_diets else context
    reply = _show(await context.with_preferences(changed), "Preferences saved")
    fields = (
        name for name in former.__struct_fields__ if getattr(former, name) != getattr(changed, name)
    )
    return replace(reply, undo=undo_of_preferences(context, *fields))


def undo_of_preferences(context: Context, *fields: str) -> Action:
    """The button that puts these fields back as the context has them."""
    was = msgspec.json.encode({name: getattr(context.preferences, name) for name in fields})
    return context.undo("prefs-undo", was.decode())


async def undo(context: Context, was: str) -> Reply:
    """`was` is the JSON of the fields as they stood before."""
    former = msgspec.convert(
        msgspec.to_builtins(context.preferences) | msgspec.json.decode(was), Preferences
    )
    context = _keeping_to(context, former) if "diets" in was else context
    return _show(await context.with_preferences(former), "Undone: your change of preferences")


def _keeping_to(context: Context, preferences: Preferences) -> Context:
    """The diets that are set take the place of those in the conversation. Allergies stay."""
    diets = [Feature(diet) for diet in preferences.diets]
    kept = (n for n in context.held.needs if n.allergy or not n.is_diet or n.meaning in diets)
    return context.holding(replace(context.held, needs=tuple(kept)))


def _show(context: Context, title: str) -> Reply:
    now = context.preferences
    budget = f"{'$' * now.budget} or less" if now.budget else "any price"
    distance = format_distance(now.within_km, context.units) if now.within_km else "any"
    if now.within_km and now.home is None:
        distance += f" (once you set {context.spell('home')})"
    distances = [*(f"{amount} {context.units}" for amount in DISTANCES), "anywhere"]
    chains = _menu(context, "Chains", "no_chains", CHAINS)
    lifts = (context.action(f"Show {name} again", "unhide", name) for name in now.hidden[::-1])
    hidden = [f"Hidden: {wording.some(now.hidden[::-1], MENU)}"] if now.hidden else []
    return Reply(
        title,
        notes=(
            f"Diet: {', '.join(now.diets) or 'none'}",
            f"Budget: {budget}",
            f"Distance from home: {distance}",
            f"Price matters: {THRIFT[now.thrift]}",
            f"Chains: {'left out' if now.no_chains else 'shown'}",
            *hidden,
            f"Like: {', '.join(now.liked) or 'nothing named'}",
            f"Dislike: {', '.join(now.disliked) or 'nothing named'}",
            f"Diet and budget at tables: {'on' if now.at_tables else 'only where you share'}",
            "They shape every list, unless a search says otherwise: any price, any diet, anywhere.",
        ),
        controls=(
            many_menu(context, "Diet", [*DIETS, "none"], now.diets, "prefs-diet"),
            _menu(context, "Budget", "budget", BUDGETS),
            _menu(context, "Distance from home", "distance", as_choices(*distances)),
            _menu(context, "How much price matters", "thrift", THRIFTS),
            replace(chains, choices=(*chains.choices, *lifts)[:MENU]),
        ),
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
STEPS = (Step("prefs-diet", set_diet, personal=True), Step("prefs-undo", undo, personal=True))
