"""The Map button under a list, and its picture.

The button carries the list itself: the first number, each place's row, and a checksum of the
places. So it needs no memory and reads nothing of anyone's, and an import that moves the rows is
noticed.
"""

import zlib
from collections.abc import Mapping
from dataclasses import replace

from bot.core.arguments import to_code
from bot.core.codes import AFRESH, EXPIRED, reference
from bot.core.context import Context
from bot.core.replies import MAX_CODE, MOST_BUTTONS, MOST_ROWS, Attachment, Menu, Reply
from bot.core.spec import Step
from bot.views import wording
from bot.views.facts import centre_of
from bot.views.fonts import is_drawable
from engine.core.display import listed
from engine.core.errors import ForkcastError
from engine.core.geo import Area
from engine.core.places import Place
from engine.language.translation import tr, trc
from engine.maps.backdrop import legible_name
from engine.maps.frame import Position
from engine.reading.searches import Search
from engine.recommender.worker import PICTURES, compute
from engine.search.location.gazetteer import area_name
from engine.sources.registry import OSM

_MOST_PINS = 25
_SHORTEST_SPOT = len("-12.3456 -123.4567 Name…")


async def with_map_button(context: Context, reply: Reply) -> Reply:
    """A numbered list whose places can be opened gets the button, after its other choices."""
    codes, rows = context.services.codes, list(reply.controls)
    menus = (row.choices[0].code for row in rows if isinstance(row, Menu) and row.choices)
    if not any(codes.step_of(code) == "rate" for code in menus):
        return reply
    # A place that a member added is not in the catalogue, and has only its town's position.
    catalogue = context.view.catalogue
    found = (catalogue.row_of.get(listing.id) for listing in reply.places[:_MOST_PINS])
    located = [r if r is not None and _position(catalogue.places[r]) else None for r in found]
    first = reply.places[0].number if reply.places else None
    if first is None or all(row is None for row in located):
        return reply
    call = (
        first,
        ".".join("" if row is None else f"{row:x}" for row in located),
        _checksum([catalogue.places[row] for row in located if row is not None]),
    )
    step = "map-own" if context.request.private else "map"
    spot = await compute(_searched_spot, context, reply.wishes) if reply.wishes else ""
    room = MAX_CODE - len(f"{AFRESH}{to_code(step, *call)} ")
    spot = wording.clip(spot, room) if room >= _SHORTEST_SPOT else ""
    button = context.action(tr("Map"), step, *call, spot, role="aside")
    if isinstance(last := rows[-1], tuple) and len(last) < MOST_BUTTONS:
        rows[-1] = (*last, button)
    elif len(rows) < MOST_ROWS:
        rows.append((button,))
    return replace(reply, controls=tuple(rows))


def _searched_spot(context: Context, search: Search) -> str:
    """The position and name of what a search was near."""
    area = centre_of(context, search)
    return f"{at[0]:.4f} {at[1]:.4f} {area.label}" if area and (at := _position(area)) else ""


async def show_map(context: Context, first: int, rows: str, checksum: str, spot: str = "") -> Reply:
    every = context.view.catalogue.places
    try:
        slots = dict(enumerate(rows.split(".")[:_MOST_PINS], first))
        places = {number: every[int(row, 16)] for number, row in slots.items() if row}
    except (ValueError, IndexError):
        places = {}
    if not places or _checksum(list(places.values())) != checksum:
        title = tr("My places have been updated since that list. Ask for it again, then tap Map.")
        return Reply(title, problem=True, aside=True)
    marks = _marks(context, spot)
    picture = await compute(_draw, context, places, marks, thread=PICTURES)
    unplaced = [str(number) for number in slots if number not in places]
    notes = [f"{n} · {place.name}" for n, place in places.items() if not is_drawable(place.name)]
    if unplaced:
        notes.append(
            tr("I have no position for these on the list: {numbers}.", numbers=listed(unplaced))
        )
    return Reply(
        tr("Map"),
        notes=tuple(notes),
        footer=wording.footer(context),
        attachments=(Attachment("map.png", picture),),
        aside=True,
    )


def _marks(context: Context, spot: str) -> dict[str, Position]:
    """A home is marked only in a direct message. Elsewhere nothing of the map depends on it."""
    marks, request, home = {}, context.request, context.preferences.home
    if spot:
        try:
            latitude, longitude, name = spot.split(" ", 2)
            area = Area(name, name.removesuffix(" area"))
            marks[area_name(area)] = float(latitude), float(longitude)
        except ValueError:
            raise ForkcastError(tr(EXPIRED)) from None
    if request.private and not request.channel and home and (at := _position(home)):
        marks[trc("on a map", "Home")] = at
    return marks


def _draw(context: Context, places: Mapping[int, Place], marks: Mapping[str, Position]) -> bytes:
    from bot.views.map_picture import map_picture, measure
    from engine.maps.plan import plan_map

    loaded, units = context.recommender.loaded, context.units
    positions = [at for at in map(_position, places.values()) if at]
    plan = plan_map(positions, marks, loaded.catalogue, loaded.town_map, units, measure)
    small_print = [tr("Streets are sketched from addresses")] * plan.backdrop.sketched
    small_print += [OSM.credit] * (OSM.credit in context.catalogue_info.attribution)
    names = {number: legible_name(place) for number, place in places.items()}
    return map_picture(plan, names, units, small_print)


def _position(where: Place | Area) -> Position | None:
    if where.latitude is None or where.longitude is None:
        return None
    return where.latitude, where.longitude


def _checksum(places: list[Place]) -> str:
    return f"{zlib.crc32(' '.join(map(reference, places)).encode()) & 0xFFFFFF:06x}"


STEPS = (Step("map", show_map, cost=2), Step("map-own", show_map, personal=True, cost=2))
MAP_STEPS = frozenset(step.name for step in STEPS)
