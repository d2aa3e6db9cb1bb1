"""The real client in a simcord server, checked for what simcord itself lets pass."""

from collections import defaultdict
from contextlib import asynccontextmanager

import discord
import simcord

from bot.discord.client import Client
from tests.loopback import limits, payloads
from tests.loopback.exchange import controls_of, text_of

FORMS = ("prefix", "mention", "slash", "direct")


class Server:
    """Ana and Ben are ordinary members, Mia may manage the server, and Ada is the bot's admin."""

    def __init__(self, env, app, users):
        self.env = env
        self.app = app
        self.ever_shown = defaultdict(set)
        """By member, the words of every answer that they got, those since edited included."""
        self.expected_errors = 0
        self.guild = env.create_guild()
        usual = discord.Permissions(payloads.USUAL_PERMISSIONS)
        usual.use_application_commands = True
        env.backend.get_guild(self.guild.id).roles[self.guild.id].permissions = usual.value
        self.channel = self.guild.create_text_channel("food")
        managers = self.guild.create_role(
            "Mods", permissions=discord.Permissions(manage_guild=True)
        )
        self.ana, self.ben, self.ada = (
            self.guild.add_member(users[n]) for n in ("ana", "ben", "ada")
        )
        self.mia = self.guild.add_member(users["mia"], roles=[managers])
        self.mention = f"<@{env.bot.user.id}>"

    async def channel_without(self, **denied):
        overwrite = discord.PermissionOverwrite(**dict.fromkeys(denied, False))
        me = self.guild.me
        channel = self.guild.create_text_channel("strict", overwrites={me: overwrite})
        await self.env.settle()
        return channel

    def public(self):
        """The bot's messages that everyone in the channel sees."""
        return self.from_bot(self.channel.history())

    def direct(self, member):
        return self.from_bot(member.user.dm_channel.history())

    def seen_by(self, member):
        return self.from_bot(self.channel.history(viewer=member)) + self.direct(member)

    def from_bot(self, messages):
        return [message for message in messages if message.author.id == self.env.bot.user.id]

    async def watch(self, member, action):
        """The messages that `action` put, or changed, before the member's eyes."""
        before = {stored.id: _state(stored) for stored in self._visible(member)}
        result = await action
        assert getattr(result, "acknowledged", True), "the interaction was left unanswered"
        changed = [
            simcord.ResponseMessage(self.env, stored).message
            for stored in self._visible(member)
            if before.get(stored.id) != _state(stored)
        ]
        self.ever_shown[member.id].update(map(words, changed))
        return changed

    def _visible(self, member):
        """Like `seen_by`, without the cost of building a discord.Message for each."""
        return [
            stored
            for channel in (self.channel, member.user.dm_channel)
            for stored in self.env.backend.messages.get(channel.id, {}).values()
            if stored.author_id == self.env.bot.user.id and stored.visible_to(member.id)
        ]

    async def ask(self, member, form, name, text="", /, **options):
        """A command in one of FORMS: typed with `text`, or as a slash command with `options`."""
        if form == "slash":
            return await self.slash(member, name, **options)
        line = f"{name} {text}"
        files = [options["file"]] if "file" in options else []
        if form == "direct":
            stored = self.env.backend.store_attachments(member.user.dm_channel.id, files)
            return (await self.watch(member, member.send_dm(line, attachments=stored)))[-1]
        opening = "!" if form == "prefix" else f"{self.mention} "
        return await self.say(member, opening + line, attachments=files)

    async def say(self, member, content, **extra):
        """The answer: where a pointer and a direct message both come, the direct message."""
        return (await self.watch(member, member.send(self.channel, content, **extra)))[-1]

    async def slash(self, member, name, /, **options):
        return (await self.watch(member, member.slash(self.channel, name, **options)))[-1]

    def still_has(self, message, control):
        """Whether an edit since has left this control in the message."""
        stored = self.env.backend.get_message(message.channel.id, message.id)
        now = controls_of({"components": stored.components})
        return any(
            each["custom_id"] == control.custom_id
            and [option["value"] for option in each.get("options", [])]
            == [option.value for option in getattr(control, "options", [])]
            for each in now
        )

    async def press(self, member, message, control, values=None):
        """Tap a control, or the first button whose label has these words."""
        if isinstance(control, str):
            control = next(
                c for c in controls(message) if control in (getattr(c, "label", "") or "")
            )
        actor = member if message.guild else member.user
        if isinstance(control, discord.SelectMenu):
            picked = [control.options[0].value] if values is None else values
            action = actor.select(message, picked, custom_id=control.custom_id)
        else:
            action = actor.click(message, custom_id=control.custom_id)
        changed = await self.watch(member, action)
        return changed[-1] if changed else message


def controls(message):
    def within(parts):
        for part in parts:
            yield from [part] if getattr(part, "custom_id", None) else []
            yield from within(getattr(part, "children", ()))
            yield from within([part.accessory] if hasattr(part, "accessory") else [])

    return list(within(message.components))


def words(message):
    embeds = [embed.to_dict() for embed in message.embeds]
    components = [part.to_dict() for part in message.components]
    return text_of({"content": message.content, "embeds": embeds, "components": components})


def _state(stored):
    return stored.content, stored.embeds, stored.components


@asynccontextmanager
async def simulate(app, settings, reads_messages=True):
    env = simcord.Env(Client(app, settings, reads_messages), shard_count=2, settle_timeout=60)
    users = {name: env.create_user(name) for name in ("ana", "ben", "mia", "ada")}
    # Only now is Ada's id known.
    env.bot = Client(app, settings.model_copy(update={"admins": {users["ada"].id}}), reads_messages)
    await env.start()
    try:
        server = Server(env, app, users)
        await env.settle()
        yield server
        assert len(env.errors) == server.expected_errors, env.errors
        assert not [fault for call in env.http_requests for fault in _faults(call)]
    finally:
        await env.shutdown()
        await env.bot.close()


def _faults(call):
    if call.method == "PUT":
        return limits.command_faults(call.json)
    body = call.json or {}
    if call.path.endswith("/callback"):
        body = body.get("data", {})
    if "custom_id" in body:
        return limits.form_faults(body)
    if "choices" in body:
        return limits.choice_faults(body["choices"])
    return limits.message_faults(body) if "tts" in body else []
