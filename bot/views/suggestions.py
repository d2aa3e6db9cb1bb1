"""Autocomplete's labels. Discord sometimes submits one in place of its value."""

from collections.abc import Mapping

from bot.core.codes import reference
from bot.core.context import Context
from bot.core.spec import Command
from bot.views import wording
from engine.language.translation import trc
from engine.reading.names.in_argument import read_name

LONGEST_VALUE = 100
"""Discord's limit for an autocomplete choice."""
_BETWEEN = " · "


def label_of(context: Context, row: int) -> str:
    place = context.view.place(row)
    closed = trc("for good", "closed") if context.view.is_closed(row) else ""
    label = _BETWEEN.join(filter(None, [place.name, wording.where(place), closed]))
    return wording.clip(label, LONGEST_VALUE)


def with_labels_resolved(
    context: Context, command: Command, given: Mapping[str, str]
) -> dict[str, str]:
    """The options given, with a reference in place of a label that is of one place only."""
    resolved = dict(given)
    for option in command.options:
        label = given.get(option.name, "")
        if option.kind == "place" and _BETWEEN in label:
            name = label.removesuffix(_BETWEEN + trc("for good", "closed")).rsplit(_BETWEEN, 1)[0]
            rows = read_name(context.scope, name).rows
            if len(meant := [row for row in rows if label_of(context, row) == label]) == 1:
                resolved[option.name] = reference(context.view.place(meant[0]))
            elif meant:
                resolved[option.name] = name
    return resolved
