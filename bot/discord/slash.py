"""Slash commands, generated from the command registry."""

import asyncio
import inspect
import logging
from collections.abc import Awaitable, Callable, Coroutine, Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, TypeAlias

import discord
from discord import app_commands

from bot.core.spec import Command
from bot.discord.components import CHOICE_WIDTH, MAX_CHOICES
from bot.discord.localiser import WIDTH, Localiser, fingerprint
from bot.discord.markup import length, plain
from bot.discord.responder import describe

log = logging.getLogger(__name__)

Run: TypeAlias = Callable[[discord.Interaction, str, Mapping[str, object]], Awaitable[None]]
"""Answers the command of this name, given its options."""
Complete: TypeAlias = Callable[[discord.Interaction, str, str], Awaitable[list[tuple[str, str]]]]
"""Gives labels and values for the text so far of an option of some kind."""
_Choices: TypeAlias = list[app_commands.Choice[str]]

REGISTERED = "slash-commands"
"""The file with a checksum of the catalogues as they were when the commands were registered."""

_OPTION_TYPES = {
    "text": str,
    "place": str,
    "area": str,
    "member": discord.User,
    "file": discord.Attachment,
}


def slash_command(
    command: Command, run: Run, complete: Complete, anywhere: bool
) -> app_commands.Command[Any, ..., None]:
    """A command as Discord offers it. With `anywhere`, whoever installs it has it in any chat."""

    async def callback(interaction: discord.Interaction, **given: object) -> None:
        await run(interaction, command.name, given)

    def suggesting(
        kind: str,
    ) -> Callable[[discord.Interaction, str], Coroutine[Any, Any, _Choices]]:
        async def suggest(interaction: discord.Interaction, text: str) -> _Choices:
            return choices(await complete(interaction, text, kind))

        return suggest

    # discord.py reads a command's options from its callback's signature.
    parameter, options = inspect.Parameter, command.options
    parameters = [parameter("interaction", parameter.POSITIONAL_OR_KEYWORD)] + [
        parameter(
            option.name,
            parameter.KEYWORD_ONLY,
            default=parameter.empty if option.required else None,
            annotation=_OPTION_TYPES[option.kind],
        )
        for option in options
    ]
    callback.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    listed = {
        option.name: [app_commands.Choice(name=label, value=label) for label in option.choices]
        for option in options
        if option.choices
    }
    app_commands.describe(**{o.name: plain(o.description, WIDTH) for o in options})(callback)
    app_commands.choices(**listed)(callback)
    completed = {o.name: suggesting(o.kind) for o in options if o.kind in ("place", "area")}
    app_commands.autocomplete(**completed)(callback)
    if command.access == "manager":
        app_commands.default_permissions(manage_guild=True)(callback)
    return app_commands.Command(
        name=command.name,
        description=plain(command.summary, WIDTH),
        callback=callback,
        allowed_contexts=app_commands.AppCommandContext(
            guild=True, dm_channel=True, private_channel=anywhere
        ),
        allowed_installs=app_commands.AppInstallationType(guild=True, user=anywhere),
    )


async def sync(tree: app_commands.CommandTree[Any], data: Path) -> None:
    """Register the commands, unless Discord has them already: it limits changes per day."""
    wanted = {
        command.name: _essence(command, command.parameters, command.default_permissions)
        for command in tree.get_commands()
        if isinstance(command, app_commands.Command)
    }
    present = {
        c.name: _essence(c, c.options, c.default_member_permissions)
        for c in await tree.fetch_commands()
    }
    record, checksum = data / REGISTERED, (await asyncio.to_thread(fingerprint)).encode()
    if present == wanted and record.is_file() and record.read_bytes() == checksum:
        return
    await tree.set_translator(Localiser())
    try:
        await tree.sync()
    finally:
        await tree.set_translator(None)
    log.info("Registered %d slash commands.", len(wanted))
    with suppress(OSError):  # Then they are only registered again at the next start.
        record.write_bytes(checksum)


def choices(suggestions: Iterable[tuple[str, str]]) -> list[app_commands.Choice[str]]:
    """(label, value) pairs for autocomplete. A value is never clipped: it would name nothing."""
    return [
        app_commands.Choice(name=plain(label, CHOICE_WIDTH) or "…", value=value)
        for label, value in suggestions
        if length(value) <= CHOICE_WIDTH
    ][:MAX_CHOICES]


def _essence(command: Any, options: Sequence[Any], needs: discord.Permissions | None) -> object:
    """What our commands and Discord's copies of them both have."""
    fields = ("name", "description", "type", "required", "autocomplete", "choices")
    described = [[getattr(option, name, None) for name in fields] for option in options]
    anywhere = bool(command.allowed_installs and command.allowed_installs.user)
    return command.description, described, needs, anywhere


def _report_failed_suggestions(record: logging.LogRecord) -> bool:
    """discord.py would log the error's own text, which can hold the interaction's token."""
    if error := record.exc_info and record.exc_info[1]:
        log.warning("Suggestions could not be delivered (%s).", describe(error))
    return not error


logging.getLogger("discord.app_commands.tree").addFilter(_report_failed_suggestions)
