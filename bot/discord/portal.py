"""The application as the developer portal has it: its token, intent, owners and invite link."""

import logging
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from typing import Any

import aiohttp
import discord
from discord.gateway import DiscordWebSocket
from discord.http import Route
from yarl import URL

from bot.discord.responder import NETWORK_ERRORS, describe
from bot.settings import Settings
from engine.core.errors import CERTIFICATE_REMEDY, ForkcastError

PERMISSIONS = {
    "view_channel": "View Channels",
    "send_messages": "Send Messages",
    "send_messages_in_threads": "Send Messages in Threads",
    "embed_links": "Embed Links",
    "attach_files": "Attach Files",
    "read_message_history": "Read Message History",
    "send_polls": "Create Polls",
}
_PORTAL = "https://discord.com/developers/applications"
_TOKEN_REMEDY = (
    f"Open your application at {_PORTAL}, choose Bot, then Reset Token, "
    "and put DISCORD_TOKEN=the-token in .env."
)
_USER_AGENT = "DiscordBot (Forkcast, 0)"
INTENT_REMEDY = (
    f"Open your application at {_PORTAL}, choose Bot, switch on Message Content Intent, "
    "and restart Forkcast."
)


class PortalError(ForkcastError):
    """Keeps cause and remedy apart, as `forkcast doctor` shows them."""

    def __init__(self, cause: str, remedy: str) -> None:
        super().__init__(f"{cause} {remedy}")
        self.cause = cause
        self.remedy = remedy


def token(settings: Settings) -> str:
    if settings.token is None:
        raise PortalError("DISCORD_TOKEN is not set.", _TOKEN_REMEDY)
    return settings.token.get_secret_value()


@contextmanager
def plain_errors(settings: Settings) -> Iterator[None]:
    """Turn what discord.py raises on signing in or connecting into a cause and a remedy."""
    try:
        yield
    except discord.LoginFailure:
        raise PortalError("Discord refused DISCORD_TOKEN.", _TOKEN_REMEDY) from None
    except discord.PrivilegedIntentsRequired:
        raise PortalError("Discord refused the Message Content intent.", INTENT_REMEDY) from None
    except discord.ConnectionClosed as error:
        if error.code == 4004:
            raise PortalError("Discord no longer accepts DISCORD_TOKEN.", _TOKEN_REMEDY) from None
        cause = f"Discord closed the connection for good, with code {error.code}."
        raise PortalError(cause, "Start Forkcast again.") from None
    except aiohttp.ClientConnectorCertificateError as error:
        cause = f"Python cannot verify the certificate of {error.host}."
        raise PortalError(cause, CERTIFICATE_REMEDY) from None
    except (discord.HTTPException, discord.GatewayNotFound, *NETWORK_ERRORS) as error:
        cause = f"Cannot reach Discord at {URL(_api_base(settings)).host} ({describe(error)})."
        remedy = "Check the network, and FORKCAST_DISCORD_API if it is set, then try again."
        raise PortalError(cause, remedy) from None


@asynccontextmanager
async def signed_in(settings: Settings) -> AsyncIterator[tuple[discord.Client, discord.AppInfo]]:
    """A client that uses the REST API only, and so spends none of the day's connections."""
    secret = token(settings)
    if settings.discord_api:
        # discord.py has no setting for this, nor for the gateway below.
        Route.BASE = _api_base(settings)
    logging.getLogger("discord.client").addFilter(_is_not_about_voice)
    async with discord.Client(intents=discord.Intents(guilds=True)) as client:
        with plain_errors(settings):
            await client.login(secret)
            assert client.application is not None
            yield client, client.application


async def get(settings: Settings, path: str) -> Any:
    """A document of Discord's API, where discord.py's objects leave out what we need of it."""
    headers = {"Authorization": f"Bot {token(settings)}", "User-Agent": _USER_AGENT}
    with plain_errors(settings):
        async with aiohttp.request(
            "GET", f"{_api_base(settings)}/{path}", headers=headers, raise_for_status=True
        ) as response:
            return await response.json()


def use_gateway(address: str) -> None:
    """Start new sessions at a proxy's gateway. discord.py would go to Discord's own."""
    DiscordWebSocket.DEFAULT_GATEWAY = URL(address)


def reads_messages(application: discord.AppInfo) -> bool:
    flags = application.flags
    return flags.gateway_message_content or flags.gateway_message_content_limited


def owners(application: discord.AppInfo) -> frozenset[int]:
    """The owner, or those of the team who have joined it and may change the application."""
    if application.team is None:
        return frozenset({application.owner.id})
    return frozenset(
        member.id
        for member in application.team.members
        if member.membership_state is discord.TeamMembershipState.accepted
        and member.role is not discord.TeamMemberRole.read_only
    )


def invite_link(application: discord.AppInfo) -> str:
    """The link that adds the bot to a server. Only one button needs its Create Events."""
    wanted = discord.Permissions(create_events=True, **dict.fromkeys(PERMISSIONS, True))
    return discord.utils.oauth_url(application.id, permissions=wanted)


def install_link(application: discord.AppInfo) -> str:
    """The link with which a member adds the application to their own account."""
    link = discord.utils.oauth_url(application.id, scopes=["applications.commands"])
    return f"{link}&integration_type=1"


def _api_base(settings: Settings) -> str:
    """A bare host stands for the usual path on it."""
    address = settings.discord_api or "https://discord.com"
    return address if URL(address).path != "/" else f"{address}/api/v10"


def _is_not_about_voice(record: logging.LogRecord) -> bool:
    return "voice will NOT be supported" not in record.getMessage()
