"""Checking the Discord side of a set-up, without connecting the bot."""

import asyncio
from collections.abc import Sequence

import discord

from bot.core.findings import Finding
from bot.discord import portal
from bot.settings import Settings


def check_discord(settings: Settings, terms: Sequence[str] = ()) -> list[Finding]:
    """`terms` are those of the imported sources that may not be shown to the public."""
    try:
        return asyncio.run(_check(settings, terms))
    except portal.PortalError as error:
        return [Finding(False, "Discord", error.cause, error.remedy)]


async def _check(settings: Settings, terms: Sequence[str]) -> list[Finding]:
    async with portal.signed_in(settings) as (client, application):
        return [
            Finding(True, "Token", f"Signs in as {client.user}."),
            *check_application(settings, application, terms),
            *await check_servers(settings),
            Finding(True, "Invite link", portal.invite_link(application)),
        ]


def check_application(
    settings: Settings, application: discord.AppInfo, terms: Sequence[str]
) -> list[Finding]:
    return [
        _intent(application, settings.prefix),
        *_endpoint(application),
        *_audience(application, terms),
        *([_user_install(application, terms)] if settings.user_install else []),
    ]


async def check_servers(settings: Settings) -> list[Finding]:
    try:
        servers = await portal.get(settings, "users/@me/guilds")
    except portal.PortalError as error:
        return [Finding(False, "Servers", error.cause, error.remedy)]
    return _permissions([(each["name"], int(each.get("permissions", 0))) for each in servers])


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


def _audience(application: discord.AppInfo, terms: Sequence[str]) -> list[Finding]:
    if not (application.bot_public and terms):
        return []
    detail = f"Anyone can add the bot to their server, and see its data. {' '.join(terms)}"
    remedy = (
        "In the developer portal, set Install Link to None under Installation, then switch off "
        "Public Bot under Bot."
    )
    return [Finding(False, "Public Bot", detail, remedy)]


def _user_install(application: discord.AppInfo, terms: Sequence[str]) -> Finding:
    if application.user_integration_config is None:
        detail = "FORKCAST_USER_INSTALL is on, but Discord does not let users install the bot."
        remedy = "Tick User Install under Installation in the developer portal."
        return Finding(False, "User install", detail, remedy)
    if terms:
        detail = f"Members can show its data in any chat. {' '.join(terms)}"
        return Finding(False, "User install", detail, "Switch off FORKCAST_USER_INSTALL.")
    return Finding(True, "User install", portal.install_link(application))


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
