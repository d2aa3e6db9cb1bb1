"""A crowd of members with ratings behind them, and the mix of things that they ask on Discord."""

import itertools
import random
import time
from collections import Counter, deque
from collections.abc import Callable, Sequence
from pathlib import Path

from engine.core.members import Additions, Rating, Snapshot
from engine.core.places import Place
from engine.store.members import MemberStore
from tests.engine.search.mistyping import slip
from tests.loopback.exchange import Exchange, controls_of
from tests.loopback.limits import EPHEMERAL, Json
from tests.loopback.payloads import FIRST_MEMBER
from tests.loopback.server import Loopback

# Shares of the traffic, in parts of 1,000. /forget is asked and not confirmed.
MIX = {
    "find": 249,
    "autocomplete": 170,
    "press": 150,
    "rate with score": 110,
    "rate": 80,
    "like": 40,
    "why": 30,
    "ratings": 25,
    "start": 20,
    "went": 15,
    "pick": 15,
    "want": 15,
    "top": 10,
    "prefs": 10,
    "help": 10,
    "diary": 7,
    "note": 5,
    "home": 5,
    "share": 5,
    "unrate": 5,
    "status": 5,
    "taste": 4,
    "export": 3,
    "import": 2,
    "recap": 2,
    "privacy": 2,
    "add": 1,
    "edit": 1,
    "closed": 1,
    "forget": 1,
    "setup": 1,
    "weekly": 1,
}
_PRESSED_ON = ("find", "rate", "rate with score", "like", "ratings", "start", "pick", "press")
_FILTERS = ("", "", "", "cheap", "open now", "no chains", "somewhere new", "sort by average")


def _codes(control: Json) -> set[str]:
    """What a control, or a press of one, runs. A menu's choice and a button can run the same."""
    picked = (value.partition(":")[2] for value in control.get("values", ()))
    return {control["custom_id"].split(":", 2)[-1], *picked}


class Traffic:
    def __init__(self, places: Sequence[Place], members: int, seed: int = 0) -> None:
        self.dice = random.Random(seed)
        self._members = members
        self._turn = 0
        self._stalls = itertools.count(1)
        # Drawn by fame, as people's meals are.
        fame = [place.review_count + 1 for place in places]
        self._places = self.dice.choices(places, fame, k=200_000)
        common = Counter(category for place in places for category in place.categories)
        self._cuisines = [category for category, _ in common.most_common(60)]
        self.largest_town = Counter(place.city for place in places).most_common(1)[0][0]
        self._pressable: deque[tuple[int, Json, Json]] = deque(maxlen=200)

    async def enrol(self, folder: Path, id_prefix: str = "") -> int:
        """Give members a median of 7 ratings and the keenest 1,000. Returns how many in all."""
        total, now = 0, int(time.time())
        async with MemberStore.open(folder) as store:
            for number in range(self._members):
                count = min(int(self.dice.lognormvariate(2, 1.3)), 1000)
                rated = {place.id: place for place in self.dice.choices(self._places, k=count)}
                ratings = [
                    Rating(Snapshot.of(place), self._stars(), "button", now, 3.7, place.average)
                    for place in rated.values()
                ]
                await store.add_all(
                    f"{id_prefix}{FIRST_MEMBER + number}", Additions(tuple(ratings))
                )
                total += len(ratings)
        return total

    def kinds(self, count: int) -> list[str]:
        return self.dice.choices(list(MIX), list(MIX.values()), k=count)

    async def ask(self, discord: Loopback, kind: str, typed_share: float) -> Exchange:
        """Members take turns, so each is as cold in the bot's caches as can be."""
        self._turn += 1
        member = FIRST_MEMBER + self._turn % self._members
        command, text = kind.split()[0], self.text(kind)
        if kind == "press" and self._pressable:
            return await self._press(discord)
        if kind == "autocomplete":
            typed = self._place().name[: self.dice.randint(1, 10)]
            return await discord.complete(member, "rate", typed)
        if kind == "import":
            return await discord.slash(member, command, self.sheet())
        if kind == "edit":
            place, cuisine = text.split(", ", 1)
            return await discord.slash(member, command, place, cuisine=cuisine)
        command = "find" if kind == "press" else command
        if self.dice.random() < typed_share:
            direct = self.dice.random() < 0.2
            return await discord.say(member, f"!{command} {text}", direct=direct)
        return await discord.slash(member, command, text)

    def saw(self, kind: str, exchange: Exchange, message: Json) -> None:
        # The same control again at once would be a double tap, which gets no answer.
        pressed = _codes(exchange.payload["data"]) if "message" in exchange.payload else set()
        controls = [c for c in controls_of(message) if pressed.isdisjoint(_codes(c))]
        if kind in _PRESSED_ON and controls and "id" in message:  # A form is no message.
            self._pressable.append((exchange.member, message, self.dice.choice(controls)))

    async def _press(self, discord: Loopback) -> Exchange:
        member, message, control = self._pressable.pop()
        if not message["flags"] & EPHEMERAL and "guild_id" in message and self.dice.random() < 0.2:
            member += discord.rest.server_count  # Somebody else in the same server.
        values = [self.dice.choice(control["options"])["value"]] if "options" in control else []
        return await discord.press(member, message, control, values)

    def sheet(self) -> bytes:
        """A file for `import`."""
        rows = (f'"{self._place().name.replace(chr(34), "")}",4' for _ in range(50))
        return "\n".join(["name,stars", *rows]).encode()

    def text(self, kind: str) -> str:
        writers: dict[str, Callable[[], str]] = {
            "find": self._query,
            "pick": lambda: self.dice.choice(self._cuisines),
            "rate with score": lambda: f"{self._full_name()} {self._stars():g}",
            "went": lambda: f"{self._full_name()} {self._stars():g} yesterday",
            "note": lambda: f"{self._full_name()}: ask for a table by the window",
            "weekly": lambda: "fridays at 11:30",
            "home": lambda: self._place().city,
            "add": lambda: f"Stall {next(self._stalls)}",
            "edit": lambda: f"Stall 1, {self.dice.choice(self._cuisines)}",
            **dict.fromkeys(("rate", "like"), self._typed_name),
            **dict.fromkeys(("why", "want", "unrate", "closed"), self._full_name),
        }
        return writers[kind]() if kind in writers else ""

    def _query(self) -> str:
        dice = self.dice
        subject = self._typed_name() if dice.random() < 0.2 else dice.choice(self._cuisines)
        where = f"in {self._place().city}" if dice.random() < 0.4 else ""
        return f"{subject} {dice.choice(_FILTERS)} {where}".strip() if dice.random() < 0.9 else ""

    def _typed_name(self) -> str:
        words = self._place().name.lower().split()
        return " ".join((self.dice.random() < 0.3 and slip(words, self.dice)) or words)

    def _full_name(self) -> str:
        """As autocomplete gives it, or as it is typed."""
        place = self._place()
        return f"id:{place.id}" if self.dice.random() < 0.6 else place.name

    def _place(self) -> Place:
        return self.dice.choice(self._places)

    def _stars(self) -> float:
        return self.dice.choices((1.0, 2.0, 3.0, 4.0, 5.0), (1, 1, 2, 4, 4))[0]
