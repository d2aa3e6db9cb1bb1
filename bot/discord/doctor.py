"""Checking the Discord side of a set-up, without connecting the bot."""

import asyncio

import discord

from bot.core.findings import Finding
from bot.discord import portal
from bot.settings import Settings

_SERVERS_CHECKED = 200
"""As many as Discord lists in one call."""


def check_discord(settings: Settings) -> list[Finding]:
    try:
        return asyncio.run(_check(settings))
    except portal.PortalError as error:
        return [Finding(False, "Discord", error.cause, error.remedy)]


async def _check(settings: Settings) -> list[Finding]:
    async with portal.signed_in(settings) as (client, application):
        servers = await client.http.get_guilds(_SERVERS_CHECKED, with_counts=False)
        granted = [(server["name"], int(server.get("permissions", 0))) for server in servers]
        return [
            Finding(True, "Token", f"Signs in as {client.user}."),
            _intent(application, settings.prefix),
            *_endpoint(application),
            *_permissions(granted),
            Finding(True, "Invite link", portal.invite_link(application)),
        ]


def _intent(application: discord.AppInfo, prefix: str) -> Finding:
    if portal.reads_messages(application):
        return Finding(True, "Intent", "Message Content is on.")
    detail = f"Message Content is off, so {prefix}commands do not work in servers."
    return Finding(False, "Intent", detail, portal.INTENT_REMEDY)


def _endpoint(application: discord.AppInfo) -> list[Finding]:
    if not application.interactions_endpoint_url:
        return []
    detail = "Discord sends slash commands and presses to a web address, and not to this bot."
    remedy = "Clear Interactions Endpoint URL under General Information in the developer portal."
    return [Finding(False, "Interactions", detail, remedy)]


def _permissions(servers: list[tuple[str, int]]) -> list[Finding]:
    """`servers` holds each one's name, and the permissions of the bot's roles there."""
    if not servers:
        return [Finding(False, "Servers", "The bot is in no server.", "Open the invite link.")]
    remedy = "Give its role these in Server Settings, or open the invite link again."
    faults = [
        Finding(False, "Permissions", f"In {name} the bot lacks {', '.join(missing)}.", remedy)
        for name, bits in servers
        if (missing := _missing(discord.Permissions(bits)))
    ]
    return faults or [Finding(True, "Permissions", f"Complete. Servers: {len(servers)}.")]


def _missing(granted: discord.Permissions) -> list[str]:
    if granted.administrator:
        return []
    return [label for name, label in portal.PERMISSIONS.items() if not getattr(granted, name)]
