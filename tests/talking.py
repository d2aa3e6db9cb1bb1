"""Talking to the real application as a member would, with no interface in between."""

import csv
import json
from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta

from bot.core.replies import Menu
from bot.core.requests import Person, Request, Upload


class Clock:
    def __init__(self):
        self.now = datetime(2027, 1, 5, 18, 30, tzinfo=UTC)

    def __call__(self):
        return self.now

    def advance(self, **amount):
        self.now += timedelta(**amount)


def actions(reply):
    return [a for row in reply.controls for a in (row.choices if isinstance(row, Menu) else row)]


def ids(reply):
    return [place.id for place in reply.places]


def names(reply):
    return [place.name for place in reply.places]


def words(reply):
    """Everything that a reply shows."""
    parts = [reply.title, *reply.notes, reply.footer]
    parts += [text for p in reply.places for text in (p.name, p.figures, *p.lines)]
    parts += [text for section in reply.sections for text in (section.heading, *section.lines)]
    parts += [f"{action.label} {action.detail}" for action in actions(reply)]
    return "\n".join(parts)


@dataclass
class Speaker:
    app: object
    request: Request

    @classmethod
    def named(cls, app, name):
        return cls(app, Request(Person(f"id-of-{name}", name), "message"))

    def but(self, **changes):
        return Speaker(self.app, replace(self.request, **changes))

    def in_server(self, server="one", **changes):
        return self.but(**{"server": server, "channel": "general", "private": False} | changes)

    async def say(self, line):
        return await self.app.message(self.request, line)

    async def chat(self, *lines):
        """Say lines with no prefix, and return the last reply."""
        for line in lines:
            reply = await self.app.message(self.request, line, prefixed=False)
        return reply

    async def slash(self, command, /, **options):
        return await self.app.slash(replace(self.request, via="slash"), command, options)

    async def do(self, *lines):
        """Say lines that must succeed, and return the last reply."""
        for line in lines:
            reply = await self.say(line)
            assert not reply.problem, reply.title
        return reply

    async def press(self, reply, label, detail=""):
        action = next(a for a in actions(reply) if label in a.label and detail in a.detail)
        return await self.app.press(replace(self.request, via="button"), action.code)

    async def choose(self, reply, prompt, index=0):
        menu = next(row for row in reply.controls if isinstance(row, Menu) and prompt in row.prompt)
        return await self.app.press(replace(self.request, via="button"), menu.choices[index].code)

    async def tick(self, reply, *labels):
        menu = next(row for row in reply.controls if isinstance(row, Menu) and row.code)
        values = [choice.code for choice in menu.choices if choice.label in labels]
        assert len(values) == len(labels)
        return await self.app.press(replace(self.request, via="button"), menu.code, values)

    async def upload(self, name, content, size=None):
        content = content.encode() if isinstance(content, str) else content

        async def read():
            return content

        return await self.but(upload=Upload(name, size or len(content), read)).say("import")

    async def predicted(self, place_id):
        return (await self.do(f"rate id:{place_id}")).places[0].predicted

    async def ratings(self):
        """Stars by place name, as their export has them."""
        text = (await self.do("export")).attachments[0].content.decode("utf-8-sig")
        rows = csv.DictReader(text.splitlines())
        return {row["name"]: float(row["stars"]) for row in rows if row["kind"] == "rating"}


def write_places(path, *places):
    """A Yelp business file. Each place is (id, name) and any fields that differ."""
    usual = {"city": "Testville", "categories": "Restaurants", "is_open": 1}
    lines = (
        json.dumps({"business_id": place_id, "name": name, **usual, **(extra[0] if extra else {})})
        for place_id, name, *extra in places
    )
    path.write_text("\n".join(lines), encoding="utf-8")
    return path
