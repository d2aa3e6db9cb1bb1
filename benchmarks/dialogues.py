"""How well the bot follows dialogues that people typed, and whether it lists places unasked.

    python -m benchmarks.dialogues woz DATA RESTAURANTS.csv DIALOGUES.jsonl.gz [--language de]
    python -m benchmarks.dialogues clinc DATA MESSAGES.tsv.gz

For WOZ 2.0, DATA is the imported restaurants. Each line of DIALOGUES is a list of turns, with the
text under "en", "de" and "it", what it `informed`, the `state` after it and what it
`requested`. The member has no locale, so their words must tell. For CLINC150, each line
is a label, a tab and a message.
"""

import argparse
import csv
import gzip
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

import msgspec

from benchmarks.conversation.chat import Chat, Reply, open_chat

_PRICES = {"cheap": "$", "moderate": "$$", "expensive": "$$$"}
_COLUMNS = {"food": "cuisine", "area": "neighbourhood", "price range": "price"}
_DETAILS = {"phone": "phone", "address": "address", "postcode": "postal_code"}

Restaurant = Mapping[str, str]


class Turn(msgspec.Struct):
    en: str
    informed: dict[str, str]
    state: dict[str, str]
    requested: list[str]
    de: str = ""
    it: str = ""


def fits(restaurant: Restaurant, state: Mapping[str, str]) -> bool:
    return all(
        restaurant[_COLUMNS[slot]].lower() == _PRICES.get(value, value)
        for slot, value in state.items()
    )


def is_right(turn: Turn, reply: Reply, restaurants: Mapping[str, Restaurant]) -> bool | None:
    """Whether the first place fits the state and has the details asked for. None if not scored."""
    state = {slot: value for slot, value in turn.state.items() if value != "dontcare"}
    details = [_DETAILS[name] for name in turn.requested if name in _DETAILS]
    informs = any(value != "dontcare" for value in turn.informed.values())
    if not (state and (informs or details) and any(fits(r, state) for r in restaurants.values())):
        return None
    if not reply.ids or not fits(first := restaurants[reply.ids[0]], state):
        return False
    return all(first[column] in reply.text for column in details)


def woz(chat: Chat, table: Path, dialogues: Path, language: str, show: bool) -> None:
    with table.open(encoding="utf-8") as rows:
        restaurants = {row["business_id"]: row for row in csv.DictReader(rows)}
    results = Counter[bool | None]()
    for line in gzip.decompress(dialogues.read_bytes()).splitlines():
        turns = msgspec.json.decode(line, type=list[Turn])
        replies = chat.play([getattr(turn, language) for turn in turns])
        right = [is_right(*pair, restaurants) for pair in zip(turns, replies, strict=True)]
        results.update(right)
        if show and False in right:
            for turn, reply, result in zip(
                turns[: right.index(False) + 1], replies, right, strict=False
            ):
                said = getattr(turn, language)
                print(f"{said}\n    {reply.heading}", turn.state if result is False else "")
            print()
    scored = results[True] + results[False]
    print(f"{results[True]} of {scored} scored turns are right: {results[True] / scored:.1%}")


def clinc(chat: Chat, messages: Path, show: bool) -> None:
    counts: dict[str, Counter[str]] = {}
    for line in gzip.decompress(messages.read_bytes()).decode().splitlines():
        label, text = line.split("\t")
        (reply,) = chat.play([text])
        count = counts.setdefault(label, Counter())
        count.update(messages=1, unlisted=not reply.places, stored=reply.recorded is not None)
        if show:
            print(label, len(reply.places), text, reply.heading, sep="\t")
    print(f"{'':24}{'messages':>9}{'no place':>9}{'rated':>9}")
    for label, count in sorted(counts.items()):
        share = count["unlisted"] / count["messages"]
        print(f"{label:24}{count['messages']:9}{share:9.1%}{count['stored']:9}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("kind", choices=("woz", "clinc"))
    parser.add_argument("data", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--show", action="store_true", help="print replies; never for a test part")
    parser.add_argument("--language", choices=("en", "de", "it"), default="en", help="of WOZ")
    options = parser.parse_args()
    with open_chat(options.data) as chat:
        if options.kind == "woz":
            table, dialogues = options.files
            woz(chat, table, dialogues, options.language, options.show)
        else:
            clinc(chat, options.files[0], options.show)


if __name__ == "__main__":
    main()
