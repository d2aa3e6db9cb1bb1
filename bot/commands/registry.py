"""Every command and step, and `!help`, which lists them."""

from bot.commands import (
    answers,
    consent,
    find,
    hide,
    home,
    maps,
    offers,
    pick,
    prefs,
    privacy,
    rate,
    ratings,
    start,
    status,
    taste,
    uploads,
    want,
    why,
)
from bot.commands.corrections import add, closed, edit, history
from bot.commands.diary import note, pages, recap, several, went
from bot.commands.tables import decisions, feedback, weekly
from bot.core.context import Context
from bot.core.replies import Reply, Section
from bot.core.spec import Command, Option, Step
from engine.core.errors import ForkcastError

FIRST = {
    "find": ("cheap tacos open now", "with the stars you would give"),
    "rate": ("NAME 4", "teach me your taste"),
    "pick": ("thai at 7pm", "choose with friends"),
}
GROUPS = {
    "Explore": ("like", "why", "want"),
    "Diary": ("went", "note", "diary", "recap"),
    "You": ("start", "ratings", "unrate", "taste", "prefs", "home"),
    "Together": ("top", "share", "add", "edit", "closed"),
    "Your data": ("import", "export", "forget", "privacy"),
    "Running it": ("setup", "weekly", "status", "retrain"),
}
NEED_THE_BOT = frozenset(
    {"share", "top", "taste", "add", "edit", "closed", "setup", "weekly", "status", "retrain"}
)
"""The commands that are not offered in a group chat, or in a server without the bot."""
_ACCESS = {"manager": "Needs Manage Server.", "admin": "For the bot's admins."}


async def show_help(context: Context, command: str = "") -> Reply:
    if command:
        return _help_for(context, command)
    groups = (f"{title}: {' '.join(map(context.spell, names))}" for title, names in GROUPS.items())
    tries = (
        f"{context.spell(f'{name} {words}')} · {what}" for name, (words, what) in FIRST.items()
    )
    more = f"More, each explained by {context.spell('help')} NAME"
    talk = "Or just tell me what you fancy" + (
        ", after an @mention." if context.request.server else "."
    )
    return Reply(
        "Three things to try",
        notes=(*tries, *[talk] * (not context.request.visiting)),
        sections=(Section(more, tuple(groups)),),
        controls=(
            (
                context.action("Make it personal", "start", style="primary", role="aside"),
                context.action("My best bets", "find"),
            ),
        ),
    )


def _usage(context: Context, command: Command) -> str:
    return context.spell(f"{command.name} {command.usage}".strip())


def _help_for(context: Context, name: str) -> Reply:
    command = BY_NAME.get(name.lower().removeprefix(context.request.prefix))
    if command is None:
        raise ForkcastError(f"There is no such command. {context.spell('help')} lists them.")
    notes = [f"{command.summary}.", *(f"{o.name}: {o.description}" for o in command.options)]
    notes += ["The reply is private."] * command.personal
    notes += [_ACCESS[command.access]] if command.access in _ACCESS else []
    return Reply(_usage(context, command), notes=tuple(notes))


_MODULES = (
    *(find, rate, start, ratings, why, want, taste, prefs, home),
    *(went, note, pages, recap, several, hide),
    *(pick, decisions, feedback, weekly),
    *(add, edit, closed, history),
    *(consent, uploads, privacy, status, answers, offers, maps),
)
COMMANDS: tuple[Command, ...] = (
    *(command for module in _MODULES for command in getattr(module, "COMMANDS", ())),
    Command("help", show_help, "What I can do", "COMMAND", (Option("command", "One to explain"),)),
)
BY_NAME = {name: command for command in COMMANDS for name in (command.name, *command.aliases)}

STEPS: dict[str, Step] = {
    step.name: step for module in _MODULES for step in getattr(module, "STEPS", ())
}
