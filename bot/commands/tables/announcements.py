"""Sending what is due: a poll's result, the question after a meal, and a weekly table.

A post is marked as tried before it is sent, and removed after. One that a restart finds marked is
looked for in its channel first, so it is sent once however the bot was stopped.
"""

import hashlib
import logging

from bot.commands.maps import with_map_button
from bot.commands.pick import show_table
from bot.commands.tables.decisions import count_votes, show_winner, undecided
from bot.commands.tables.feedback import question
from bot.commands.tables.seats import load_table
from bot.core.channels import Unreachable
from bot.core.context import Context
from bot.core.faults import log_fault
from bot.core.replies import Reply
from bot.core.requests import Person, Request
from bot.core.services import Services
from engine.core.errors import ForkcastError
from engine.core.tables import DuePost, Weekly
from engine.reading.searches import Search

log = logging.getLogger(__name__)

HOURS_LATE = {"weekly": 2, "result": 12, "question": 48}
"""After this long a post is of no use, and is dropped."""


async def send_due(services: Services) -> None:
    """Send the posts that are due. One that fails waits for the next time, and delays no other."""
    for post in await services.store.posts.due(int(services.clock().timestamp())):
        if services.channels.serves(post.server):
            try:
                await _send(services, post)
            except Unreachable as error:
                log.warning("A scheduled message will be tried again. %s", error)
            except Exception as error:
                log_fault(f"the {post.kind} post", error)


async def _send(services: Services, post: DuePost) -> None:
    posts, now = services.store.posts, int(services.clock().timestamp())
    standing = await posts.weekly(post.server) if post.kind == "weekly" else None
    plan = standing[0] if standing else None
    if plan and (latest := plan.next_after(now - 3600 * HOURS_LATE["weekly"])) > post.due_at:
        await posts.finish(post, latest)
        return
    timely = now - post.due_at < 3600 * HOURS_LATE[post.kind]
    async with services.table_turns.lock(post.subject):
        reply = await _reply(services, post, plan) if timely and await posts.stands(post) else None
    if reply and await posts.begin(post, now):
        delivery = await services.channels.post(post, reply)
        if delivery != "sent":
            cause = "is gone" if delivery == "gone" else "does not let the bot post"
            log.warning("Channel %s %s, so a %s post was dropped.", post.channel, cause, post.kind)
        if delivery == "gone" and plan:
            await posts.stop_weekly(post.server)
    await posts.finish(post, plan.next_after(now) if plan else None)


async def _reply(services: Services, post: DuePost, plan: Weekly | None) -> Reply | None:
    """The message of a post. It is built for a stranger, as nobody has asked for it."""
    request = Request(Person("", ""), "button", post.server, post.channel, False, prefix="/")
    with services.upkeep.serving() as recommender:
        context = await Context.load(services, recommender, request)
        opened = plan or await services.store.tables.table(post.subject)
        wanted = (context.server.language, opened.language if opened else "")
        try:
            async with services.language.speaking(*wanted):
                if plan:
                    return await _weekly_table(context, post, plan)
                return await _of_table(context, post)
        except Unreachable:
            raise
        except ForkcastError:
            log.warning("A %s post was dropped, as its place or search no longer holds.", post.kind)
            return None


async def _weekly_table(context: Context, post: DuePost, plan: Weekly) -> Reply:
    token = hashlib.blake2s(f"{post.server} {post.due_at}".encode(), digest_size=4).hexdigest()
    table = await load_table(context, token)
    await context.store.tables.sit(table, (), context.seconds)
    return await with_map_button(context, await show_table(context, table, Search(plan.query)))


async def _of_table(context: Context, post: DuePost) -> Reply | None:
    table = await load_table(context, post.subject.rpartition(":")[2])
    if post.kind == "question":
        await context.store.tables.set_asked(post.subject, early=False)
        return await question(context, table)
    if table.winner:
        return await show_winner(context, table)
    if table.poll and (reply := await count_votes(context, table, announced=True)):
        return reply
    await context.store.tables.end_poll(post.subject)
    return undecided(context, table)
