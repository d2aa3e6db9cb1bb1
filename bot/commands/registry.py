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
from engine.language.translation import mark, tr

FIRST = {
    # Translators: an example of a search, which the bot must be able to read.
    "find": (mark("cheap tacos open now"), mark("with the stars you would give")),
    # Translators: NAME stands for a restaurant's name.
    "rate": (mark("NAME 4"), mark("teach me your taste")),
    # Translators: an example of a search, which the bot must be able to read.
    "pick": (mark("thai at 7pm"), mark("choose with friends")),
}
GROUPS = {
    mark("Explore"): ("like", "why", "want"),
    mark("Diary"): ("went", "note", "diary", "recap"),
    mark("You"): ("start", "ratings", "unrate", "taste", "prefs", "home"),
    mark("Together"): ("top", "share", "add", "edit", "closed"),
    mark("Your data"): ("import", "export", "forget", "privacy"),
    # Translators: heads the commands for those who run the bot or a server.
    mark("Running it"): ("setup", "weekly", "status", "retrain"),
}
NEED_THE_BOT = frozenset(
    {"share", "top", "taste", "add", "edit", "closed", "setup", "weekly", "status", "retrain"}
)
"""The commands that are not offered in a group chat, or in a server without the bot."""
_ACCESS = {"manager": mark("Needs Manage Server."), "admin": mark("For the bot's admins.")}


async def show_help(context: Context, command: str = "") -> Reply:
    if command:
        return _help_for(context, command)
    groups = (
        f"{tr(title)}: {' '.join(map(context.spell, names))}" for title, names in GROUPS.items()
    )
    tries = (
        f"{context.spell(f'{name} {tr(words)}')} · {tr(what)}"
        for name, (words, what) in FIRST.items()
    )
    more = tr("More, each explained by {help} NAME", help=context.spell("help"))
    talk = (
        tr("Or just tell me what you fancy, after an @mention.")
        if context.request.server
        else tr("Or just tell me what you fancy.")
    )
    return Reply(
        tr("Three things to try"),
        notes=(*tries, *[talk] * (not context.request.visiting)),
        sections=(Section(more, tuple(groups)),),
        controls=(
            (
                context.action(tr("Make it personal"), "start", style="primary", role="aside"),
                context.action(tr("My best bets"), "find"),
            ),
        ),
    )


def _usage(context: Context, command: Command) -> str:
    return context.spell(f"{command.name} {command.usage and tr(command.usage)}".strip())


def _help_for(context: Context, name: str) -> Reply:
    command = BY_NAME.get(name.lower().removeprefix(context.request.prefix))
    if command is None:
        raise ForkcastError(
            tr("There is no such command. {help} lists them.", help=context.spell("help"))
        )
    notes = [
        f"{tr(command.summary)}.",
        *(f"{o.name}: {tr(o.description)}" for o in command.options),
    ]
    notes += [tr("The reply is private.")] * command.personal
    notes += [tr(_ACCESS[command.access])] if command.access in _ACCESS else []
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
    Command(
        "help",
        show_help,
        mark("What I can do"),
        mark("COMMAND"),
        (Option("command", mark("One to explain")),),
    ),
)
BY_NAME = {name: command for command in COMMANDS for name in (command.name, *command.aliases)}

STEPS: dict[str, Step] = {
    step.name: step for module in _MODULES for step in getattr(module, "STEPS", ())
}
