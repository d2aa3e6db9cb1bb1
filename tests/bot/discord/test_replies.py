"""Replying to the bot's messages."""

import discord
from simcord.backend.models import AllowedMentions

from bot.discord.components import codes_in
from tests.loopback import payloads
from tests.loopback.exchange import text_of
from tests.simulated import controls, words

ANA, BEN = payloads.FIRST_MEMBER, payloads.FIRST_MEMBER + 1


async def replies(town, member, content, message, **extra):
    sending = member.send(town.channel, content, reply_to=message, **extra)
    return [words(answer) for answer in await town.watch(member, sending)]


async def test_a_reply_goes_on_with_the_conversation_unless_it_is_for_others(town):
    listed = await town.say(town.ana, "!find thai")
    assert not await replies(town, town.ana, f"{town.ben.mention} this one?", listed)
    assert not await replies(town, town.ana, "", listed, attachments=[("lunch.jpg", b"x")])
    (answer,) = await replies(town, town.ana, "no chains", listed)
    assert "Thai, no chains" in answer


async def test_a_reply_with_its_ping_off_is_only_for_the_bot_from_whoever_it_answered(town):
    listed, backend = await town.say(town.ana, "!find thai"), town.env.backend
    quoting = {"channel_id": str(town.channel.id), "message_id": str(listed.id)}
    for member, content in ((town.ben, "who is driving"), (town.ben, "!help"), (town.ana, "vegan")):
        backend.create_message(
            *(town.channel.id, member.id, content),
            reference=backend.normalize_message_reference(town.channel.id, quoting),
            allowed_mentions=AllowedMentions(replied_user=False),
        )
        await town.env.settle()
    helped, narrowed = map(words, town.public()[1:])
    assert "Three things" in helped and "Thai, vegan" in narrowed


async def test_a_reply_joins_the_table_that_it_quotes(town):
    thai = await town.say(town.ana, "!pick thai")
    await town.say(town.mia, "!pick pizza")
    (answer,) = await replies(town, town.ben, "im in", thai)
    assert "Table for 2: Thai" in answer


async def test_a_reply_to_a_slash_commands_answer_counts_though_it_cannot_ping(club):
    async with club.bot():
        thai = await club.slash(ANA, "pick", "thai")
        await club.slash(ANA, "pick", "pizza")
        joined = await (await club.discord.say(BEN, "im in", quoting=thai)).reply(within=10)
        assert "Table for 2: Thai" in text_of(joined)
        listed = await club.slash(ANA, "find", "thai")
        club.clock.advance(hours=1)
        await (await club.discord.say(ANA, "cheap pizza", quoting=listed)).reply("Pizza", 10)


async def test_without_the_intent_a_mention_works_and_no_hint_names_the_prefix(club):
    club.discord.rest.flags = 0
    async with club.bot():
        table = await club.slash(ANA, "pick", "thai")
        unread = await club.discord.say(BEN, "im in", quoting=table)
        named = await club.discord.say(BEN, f"<@{payloads.BOT}> im in", quoting=table)
        await named.reply("Table for 2")
        alone = await (await club.discord.say(ANA, "!pick", direct=True)).reply()
    assert not unread.shown and "Send /pick in a server" in text_of(alone)


async def test_the_buttons_beside_places_are_among_a_messages_codes(town):
    listed = await town.say(town.ana, "!find thai")
    buttons = [each for each in controls(listed) if isinstance(each, discord.Button)]
    assert any(button.label == "Open" for button in buttons)
    assert list(codes_in(listed.components)) == [b.custom_id.split(":", 2)[2] for b in buttons]
