"""Slash commands, generated from the command registry."""

import logging
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import discord

from bot.core.spec import Option, Signature
from bot.discord.components import CHOICE_WIDTH, MAX_CHOICES
from bot.discord.markup import length, plain

log = logging.getLogger(__name__)

_OPTION_TYPES = {
    "text": discord.AppCommandOptionType.string,
    "place": discord.AppCommandOptionType.string,
    "flag": discord.AppCommandOptionType.boolean,
    "member": discord.AppCommandOptionType.user,
    "file": discord.AppCommandOptionType.attachment,
}
_IN_SERVERS_AND_DIRECT_MESSAGES = [0, 1]
_INSTALLED_IN_SERVERS = [0]
_DEFINING_FIELDS = frozenset(
    {"name", "description", "type", "contexts", "integration_types"}
    | {"options", "required", "autocomplete", "choices", "value"}
)


async def sync(client: discord.Client, commands: Sequence[Signature]) -> None:
    """Register the commands, unless Discord has them already: it limits changes per day."""
    assert client.application_id is not None
    wanted: list[Any] = [_definition(command) for command in commands]
    present = await client.http.get_global_commands(client.application_id)
    if _by_name(present) != _by_name(wanted):
        await client.http.bulk_upsert_global_commands(client.application_id, wanted)
        log.info("Registered %d slash commands.", len(wanted))


def choices(suggestions: Iterable[tuple[str, str]]) -> list[discord.app_commands.Choice[str]]:
    """(label, value) pairs for autocomplete. A value is never clipped: it would name nothing."""
    return [
        discord.app_commands.Choice(name=plain(label, CHOICE_WIDTH) or "…", value=value)
        for label, value in suggestions
        if length(value) <= CHOICE_WIDTH
    ][:MAX_CHOICES]


def _definition(command: Signature) -> dict[str, Any]:
    required_first = sorted(command.options, key=lambda option: not option.required)
    return {
        "type": discord.AppCommandType.chat_input.value,
        "name": command.name,
        "description": plain(command.summary, 100),
        "options": [_option(option) for option in required_first],
        "contexts": _IN_SERVERS_AND_DIRECT_MESSAGES,
        "integration_types": _INSTALLED_IN_SERVERS,
    }


def _option(option: Option) -> dict[str, Any]:
    fields = {
        "type": _OPTION_TYPES[option.kind].value,
        "name": option.name,
        "description": plain(option.description, 100),
        "required": option.required,
        "autocomplete": option.kind == "place",
        "choices": [{"name": choice, "value": choice} for choice in option.choices],
    }
    return {name: value for name, value in fields.items() if value}


def _by_name(definitions: Iterable[Mapping[str, Any]]) -> dict[str, Any]:
    return {definition["name"]: _essence(definition) for definition in definitions}


def _essence(part: Any) -> Any:
    """Discord adds ids and defaults to a definition, and leaves out what is false or empty."""
    if isinstance(part, list):
        return [_essence(item) for item in part]
    if isinstance(part, dict):
        return {key: _essence(part[key]) for key in _DEFINING_FIELDS if part.get(key)}
    return part
