"""A table in words, through the loopback Discord."""

from tests.loopback import payloads
from tests.loopback.exchange import text_of

ANA, BEN = payloads.FIRST_MEMBER, payloads.FIRST_MEMBER + 1
BOT = f"<@{payloads.BOT}>"


async def test_mentions_and_replies_work_a_table(club):
    async def say(member, text, **extra):
        return await (await club.discord.say(member, text, **extra)).reply(within=10)

    async with club.bot():
        table = await club.slash(ANA, "pick", "thai friday at 7")
        assert "Table for 2" in text_of(await say(BEN, f"{BOT} +1"))
        await say(BEN, f"{BOT} find me coffee")
        changed = await say(BEN, "pizza instead, and can we do 6", quoting=table)
        assert "Table for 2: Pizza, open Friday at 6 pm" in text_of(changed)
        assert "Vetoed" in text_of(await say(ANA, "not the first one", quoting=changed))
        assert "Pizza" in text_of(await club.tap(ANA, table, "Join"))
        assert (await say(ANA, f"{BOT} lets vote"))["poll"]
        offer = await say(BEN, f"{BOT} cancel dinner")
        assert "called off" in text_of(await club.tap(BEN, offer, "Call off"))
        assert not club.owed("result")
