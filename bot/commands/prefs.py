"""`!prefs`: diet, budget, distance and how much price matters."""

from collections.abc import Iterable, Sequence

from bot.commands.preference_text import EXAMPLE, THRIFT, apply_text
from bot.core.context import Context
from bot.core.replies import Action, Menu, Reply
from bot.core.spec import Command, Option
from bot.core.worker import compute
from engine.core.geo import format_distance
from engine.core.places import DIETS

BUDGETS = {"$": 1, "$$ or less": 2, "$$$ or less": 3, "any price": None}
DISTANCES = (1, 2, 5, 10, 20)


def many_menu(
    context: Context, prompt: str, options: Sequence[str], chosen: Sequence[str], line: str
) -> Menu:
    """A menu to pick several from, which runs `line` with the picks after it."""
    choices = (Action(name, name, "chosen" if name in chosen else "plain") for name in options)
    return Menu(prompt, tuple(choices), context.action(prompt, line, in_place=True).code)


def _one_menu(context: Context, prompt: str, topic: str, options: Iterable[str]) -> Menu:
    choices = (context.action(name, f"prefs {topic} {name}", in_place=True) for name in options)
    return Menu(prompt, tuple(choices))


async def prefs(context: Context, text: str) -> Reply:
    if text:
        category = context.recommender.finder.category
        changed = await compute(apply_text, text, context.preferences, context.units, category)
        context = await context.with_preferences(changed)
    now = context.preferences
    budget = f"{'$' * now.budget} or less" if now.budget else "any price"
    distance = format_distance(now.within_km, context.units) if now.within_km else "any"
    if now.within_km and now.home is None:
        distance += f" (once you set {context.spell('home')})"
    distances = [*(f"{amount} {context.units}" for amount in DISTANCES), "anywhere"]
    return Reply(
        "Preferences saved" if text else "Your preferences",
        notes=(
            f"Diet: {', '.join(now.diets) or 'none'}",
            f"Budget: {budget}",
            f"Distance from home: {distance}",
            f"Price matters: {THRIFT[now.thrift]}",
            f"Like: {', '.join(now.liked) or 'nothing named'}",
            f"Dislike: {', '.join(now.disliked) or 'nothing named'}",
            "They shape every list, unless a search says otherwise: any price, any diet, anywhere.",
        ),
        controls=(
            many_menu(context, "Diet", [*DIETS, "none"], now.diets, "prefs diet none"),
            _one_menu(context, "Budget", "budget", BUDGETS),
            _one_menu(context, "Distance from home", "distance", distances),
            _one_menu(context, "How much price matters", "price matters", THRIFT),
        ),
    )


COMMANDS = (
    Command(
        "prefs",
        "Your diet, budget and distance",
        prefs,
        EXAMPLE,
        (
            Option("diet", "Any of " + ", ".join(DIETS) + "; or: none", template="diet {},"),
            Option("budget", "The most to pay", choices=tuple(BUDGETS), template="budget {},"),
            Option("distance", "From your home: 5 km, anywhere", template="distance {},"),
            Option("price", "How much it matters", choices=THRIFT, template="price matters {},"),
            Option("like", "Cuisines that you like", template="like {},"),
            Option("dislike", "Cuisines that you dislike", template="dislike {},"),
            Option("units", "For distances", choices=("km", "miles"), template="units {}"),
        ),
        aliases=("preferences",),
        personal=True,
    ),
)
