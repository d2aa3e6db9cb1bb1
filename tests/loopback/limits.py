"""Discord's documented limits, written apart from the bot's code so that they can catch it out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, TypeAlias

Json: TypeAlias = dict[str, Any]

EPHEMERAL = 64
COMPONENTS_V2 = 1 << 15
ROW, SECTION, TEXT, GALLERY, FILE = 1, 9, 10, 12, 13


def parts_of(components: Sequence[Json] | None) -> Iterator[Json]:
    """Every component, however deeply it is nested."""
    for part in components or ():
        yield part
        yield from parts_of(part.get("components"))
        yield from parts_of([part[key] for key in ("accessory", "component") if key in part])


def message_faults(message: Json, file_sizes: Sequence[int] = ()) -> list[str]:
    """Why Discord would refuse this message. Also faults one that could ping somebody."""
    faults = [
        *_sized("content", message.get("content"), 0, 2000),
        *_embed_faults(message.get("embeds") or []),
        *_component_faults(message, file_sizes),
        *_poll_faults(message),
        *_sized("files", file_sizes, 0, 10),
    ]
    if any(size > 10 * 1024 * 1024 for size in file_sizes):
        faults.append("a file is over 10 MiB")
    classic = any(message.get(part) for part in ("content", "embeds", "poll"))
    if message.get("flags", 0) & COMPONENTS_V2:
        faults += ["components V2 beside content, an embed or a poll"] * classic
    elif not (file_sizes or classic):
        faults.append("the message is empty")
    mentions = message.get("allowed_mentions", {})
    if mentions.get("parse") != [] or mentions.get("replied_user"):
        faults.append("mentions are allowed")
    return faults


def choice_faults(choices: Sequence[Json]) -> list[str]:
    faults = [*_sized("choices", choices, 0, 25), *_unique(choice["value"] for choice in choices)]
    for choice in choices:
        faults += _sized("choice name", choice["name"], 1, 100)
        faults += _sized("choice value", choice["value"], 1, 100)
    return faults


def command_faults(commands: Sequence[Json]) -> list[str]:
    faults = [*_sized("commands", commands, 0, 100), *_unique(each["name"] for each in commands)]
    for command in commands:
        options = command.get("options", [])
        faults += [*_sized("options", options, 0, 25), *_unique(each["name"] for each in options)]
        required = [bool(option.get("required")) for option in options]
        if required != sorted(required, reverse=True):
            faults.append(f"{command['name']} has a required option after an optional one")
        for part in (command, *options):
            faults += _sized("description", part["description"], 1, 100)
            faults += choice_faults(part.get("choices", []))
            if not re.fullmatch(r"[-_a-z0-9]{1,32}", part["name"]):
                faults.append(f"{part['name']} is not a valid name")
            if part.get("choices") and part.get("autocomplete"):
                faults.append(f"{part['name']} has both choices and autocomplete")
    return faults


def _embed_faults(embeds: Sequence[Json]) -> Iterator[str]:
    yield from _sized("embeds", embeds, 0, 10)
    texts: list[tuple[str, str, int]] = []
    for embed in embeds:
        yield from _sized("fields", embed.get("fields"), 0, 25)
        texts.append(("title", embed.get("title", ""), 256))
        texts.append(("description", embed.get("description", ""), 4096))
        texts.append(("footer", embed.get("footer", {}).get("text", ""), 2048))
        for field in embed.get("fields", []):
            texts += [("field name", field["name"], 256), ("field value", field["value"], 1024)]
    for name, text, most in texts:
        yield from _sized(name, text, 0, most)
    yield from _sized("all embed text", "".join(text for _, text, _ in texts), 0, 6000)


def _component_faults(message: Json, file_sizes: Sequence[int]) -> Iterator[str]:
    parts = list(parts_of(message.get("components")))
    kinds = {kind: [part for part in parts if part["type"] == kind] for kind in range(20)}
    if message.get("flags", 0) & COMPONENTS_V2:
        yield from _sized("components", parts, 1, 40)
        yield from _sized("all text", "".join(text["content"] for text in kinds[TEXT]), 0, 4000)
        yield from _sized("files shown", kinds[GALLERY] + kinds[FILE], len(file_sizes), 10)
        for text in kinds[TEXT]:
            yield from _sized("text", text["content"], 1, 4000)
        for section in kinds[SECTION]:
            yield from _sized("section", section["components"], 1, 3)
    elif any(part["type"] != ROW for part in message.get("components") or []):
        yield "components V2 without its flag"
    else:
        yield from _sized("rows", kinds[ROW], 0, 5)
    controls = [part for part in parts if "custom_id" in part]
    yield from _unique(part["custom_id"] for part in controls)
    for row in kinds[ROW]:
        has_menu = any("options" in part for part in row["components"])
        yield from _sized("row", row["components"], 1, 1 if has_menu else 5)
    for part in controls:
        yield from _sized("custom_id", part["custom_id"], 1, 100)
        yield from (
            _menu_faults(part) if "options" in part else _sized("label", part["label"], 1, 80)
        )


def event_faults(event: Json) -> list[str]:
    faults = [*_sized("name", event["name"], 1, 100)]
    faults += _sized("description", event["description"], 0, 1000)
    faults += _sized("location", event["entity_metadata"]["location"], 1, 100)
    return faults + ["no end after its start"] * (
        event["scheduled_end_time"] <= event["scheduled_start_time"]
    )


def form_faults(form: Json) -> list[str]:
    faults = [*_sized("title", form["title"], 1, 45), *_sized("id", form["custom_id"], 1, 100)]
    faults += _sized("blanks", form["components"], 1, 5)
    for blank in form["components"]:
        faults += _sized("label", blank["label"], 1, 45)
    return faults


def _menu_faults(menu: Json) -> Iterator[str]:
    options = menu["options"]
    yield from _sized("placeholder", menu.get("placeholder"), 0, 150)
    yield from _sized("options", options, max(1, menu["max_values"]), 25)
    yield from _sized(
        "picked", [each for each in options if each["default"]], 0, menu["max_values"]
    )
    yield from _unique(option["value"] for option in options)
    for option in options:
        yield from _sized("option label", option["label"], 1, 100)
        yield from _sized("option value", option["value"], 1, 100)
        yield from _sized("option description", option.get("description"), 0, 100)


def _poll_faults(message: Json) -> Iterator[str]:
    if poll := message.get("poll"):
        yield from _sized("question", poll["question"]["text"], 1, 300)
        yield from _sized("answers", poll["answers"], 1, 10)
        for answer in poll["answers"]:
            yield from _sized("answer", answer["poll_media"]["text"], 1, 55)
        if poll["duration"] not in range(1, 769):
            yield "a poll lasts 1 to 768 whole hours"
        if message.get("flags", 0) & EPHEMERAL:
            yield "a poll is ephemeral"


def _sized(name: str, value: Sequence[Any] | None, least: int, most: int) -> Iterator[str]:
    size = len(value.encode("utf-16-le")) // 2 if isinstance(value, str) else len(value or ())
    if not least <= size <= most:
        yield f"{name} has length {size}, outside {least} to {most}"


def _unique(values: Iterable[str]) -> Iterator[str]:
    listed = list(values)
    if len(set(listed)) < len(listed):
        yield f"values repeat in {listed}"
