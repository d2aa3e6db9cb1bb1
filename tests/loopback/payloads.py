"""The objects of Discord's API, with as many fields as discord.py needs."""

import itertools
import time
from datetime import UTC, datetime

import discord

from tests.loopback.limits import Json

BOT = 100_000_000_000_000_001
OWNER = 100_000_000_000_000_002
FIRST_MEMBER = 200_000_000_000_000_000
FIRST_SERVER = 300_000_000_000_000_000
FIRST_CHANNEL = 400_000_000_000_000_000
CHANNELS_PER_SERVER = 20
DIRECT_CHANNEL_OFFSET = 500_000_000_000_000_000
"""A member's direct channel has their id plus this."""
THREAD = 440_000_000_000_000_000
"""In the first channel. It is archived, so the gateway says nothing of it."""
GROUP_CHAT = 450_000_000_000_000_000
"""A chat between members, which the bot is not in."""
FOREIGN_SERVER = 350_000_000_000_000_000
FOREIGN_CHANNEL = 460_000_000_000_000_000
"""In a server that has not added the bot."""
MESSAGE_CONTENT_FLAG = 1 << 19
USUAL_PERMISSIONS = discord.Permissions(
    view_channel=True,
    send_messages=True,
    send_messages_in_threads=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    send_polls=True,
    create_events=True,
).value

_counter = itertools.count()


def snowflake() -> int:
    milliseconds = int(time.time() * 1000) - discord.utils.DISCORD_EPOCH
    return milliseconds << 22 | next(_counter) % (1 << 22)


def now() -> str:
    return datetime.now(UTC).isoformat()


def user(user_id: int) -> Json:
    name = "Forkcast" if user_id == BOT else f"member{user_id % 100_000}"
    return {
        "id": str(user_id),
        "username": name,
        "discriminator": "0",
        "avatar": None,
        "bot": user_id == BOT,
    }


def member(user_id: int) -> Json:
    return {"user": user(user_id), "roles": [], "joined_at": now(), "flags": 0}


def application(flags: int) -> Json:
    return {
        "id": str(BOT),
        "name": "Forkcast",
        "description": "",
        "icon": None,
        "bot_public": True,
        "bot_require_code_grant": False,
        "verify_key": "",
        "owner": user(OWNER),
        "flags": flags,
    }


def server_of(channel_id: int) -> int | None:
    if channel_id in (THREAD, FOREIGN_CHANNEL):
        return FIRST_SERVER if channel_id == THREAD else FOREIGN_SERVER
    if channel_id >= GROUP_CHAT:
        return None
    return FIRST_SERVER + (channel_id - FIRST_CHANNEL) // CHANNELS_PER_SERVER


def channel(channel_id: int) -> Json:
    if channel_id == GROUP_CHAT:
        return {"id": str(channel_id), "type": 3, "name": "friends", "owner_id": str(OWNER)}
    if channel_id == THREAD:
        return thread(archived=True)
    if server_of(channel_id) is None:
        recipient = user(channel_id - DIRECT_CHANNEL_OFFSET)
        return {"id": str(channel_id), "type": 1, "recipients": [recipient]}
    return {"id": str(channel_id), "type": 0, "name": "food", "position": 0}


def thread(archived: bool) -> Json:
    state = {"archived": archived, "auto_archive_duration": 1440, "archive_timestamp": now()}
    return {
        "id": str(THREAD),
        "type": 11,
        "name": "lunch",
        "guild_id": str(FIRST_SERVER),
        "parent_id": str(FIRST_CHANNEL),
        "owner_id": str(OWNER),
        "message_count": 0,
        "member_count": 1,
        "thread_metadata": state,
    }


def server(number: int, permissions: int) -> Json:
    server_id = str(FIRST_SERVER + number)
    first = FIRST_CHANNEL + number * CHANNELS_PER_SERVER
    return {
        "id": server_id,
        "name": f"Server {number}",
        "owner_id": str(OWNER),
        "unavailable": False,
        "permissions": str(permissions),
        "roles": [{"id": server_id, "name": "@everyone", "permissions": str(permissions)}],
        "channels": [channel(first + offset) for offset in range(CHANNELS_PER_SERVER)],
        "members": [member(BOT)],
    }


def message(channel_id: int, author: int, content: str = "") -> Json:
    fields: Json = {
        "id": str(snowflake()),
        "type": 0,
        "channel_id": str(channel_id),
        "author": user(author),
        "content": content,
        "edited_timestamp": None,
        "flags": 0,
        "mentions": [],
        "attachments": [],
        "embeds": [],
        "components": [],
    }
    if server_id := server_of(channel_id):
        fields |= {"guild_id": str(server_id), "member": member(author)}
    return fields


def poll(asked: Json) -> Json:
    answers = [answer | {"answer_id": number} for number, answer in enumerate(asked["answers"], 1)]
    results = {"is_finalized": False, "answer_counts": []}
    return asked | {"answers": answers, "expiry": now(), "results": results}


def interaction(
    kind: int, channel_id: int, author: int, data: Json, permissions: int, pressed: Json | None
) -> Json:
    interaction_id, server_id = snowflake(), server_of(channel_id)
    owners = {"0": str(server_id or 0)}
    if channel_id in (GROUP_CHAT, FOREIGN_CHANNEL):
        # A button runs on the installation that made its message, whoever presses it.
        installed = pressed and pressed["interaction_metadata"]["authorizing_integration_owners"]
        owners = installed or {"1": str(author)}
    fields: Json = {
        "id": str(interaction_id),
        "application_id": str(BOT),
        "type": kind,
        "token": f"interaction-secret-{interaction_id}",
        "version": 1,
        "attachment_size_limit": 10 * 1024 * 1024,
        "channel": channel(channel_id),
        "app_permissions": str(permissions),
        "data": data,
        "context": 0 if server_id else 2 if channel_id == GROUP_CHAT else 1,
        "authorizing_integration_owners": owners,
    }
    if pressed:
        fields["message"] = pressed
    if server_id:
        who = member(author) | {"permissions": str(permissions)}
        return fields | {"guild_id": str(server_id), "member": who}
    return fields | {"user": user(author)}


def answer_to(interaction: Json, author: int) -> Json:
    """What marks a message as an interaction's answer."""
    copied = {key: interaction[key] for key in ("id", "type", "authorizing_integration_owners")}
    return {"webhook_id": str(BOT), "interaction_metadata": copied | {"user": user(author)}}


def reply_to(quoted: Json) -> Json:
    """What makes a message a reply, with its ping on. An interaction's answer is never pinged."""
    return {
        "type": 19,
        "message_reference": {"message_id": quoted["id"], "channel_id": quoted["channel_id"]},
        "referenced_message": quoted,
        "mentions": [] if "interaction_metadata" in quoted else [quoted["author"]],
    }
