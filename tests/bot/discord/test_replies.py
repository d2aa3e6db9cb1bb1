"""Replying to the bot's messages."""

from simcord.backend.models import AllowedMentions

from tests.simulated import words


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
