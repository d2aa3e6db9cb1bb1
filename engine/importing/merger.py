"""Joining the listings of several files into one list of places."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import count

from msgspec.structs import replace

from engine.core.places import Place
from engine.core.text import fold
from engine.matching.matcher import PlaceMatcher
from engine.matching.names import name_key, names_agree, parse_street, streets_agree
from engine.sources.attributes import in_order
from engine.sources.cells.contacts import other_names
from engine.sources.registry import SOURCES

_COMPARED = 20
"""Of the places that share one id in a file, only so many are checked for repeats."""


def merge_files(files: Sequence[Sequence[Place]]) -> tuple[list[Place], list[list[int]]]:
    """The distinct places, with distinct ids, and for each file the place that each listing became.

    Listings of two files are one place if they share an id and a name, or if their names and their
    addresses or positions agree. Two listings of one file merge only by their id, unless their
    source is known for duplicates.
    """
    places: list[Place] = []
    row_of: dict[str, int] = {}
    suffixes: defaultdict[str, Iterator[int]] = defaultdict(lambda: count(2))
    became: list[list[int]] = [[] for _ in files]
    filled = [index for index, file in enumerate(files) if file]
    for index in sorted(filled, key=lambda index: -SOURCES[files[index][0].source].trust):
        twins = _find_twins(files[index], places, row_of)
        own: dict[str, list[tuple[Place, int]]] = {}
        for position, listing in enumerate(files[index]):
            earlier = own.setdefault(listing.id, [])
            row = next((row for first, row in earlier if _is_repeat(listing, first)), None)
            if row is None and (row := twins.get(position)) is not None:
                places[row] = _combine(places[row], listing)
            if row is None:
                row = len(places)
                places.append(_with_free_id(listing, row_of, suffixes))
                row_of[places[row].id] = row
            if len(earlier) < _COMPARED and all(row != other for _, other in earlier):
                earlier.append((listing, row))
            became[index].append(row)
    _link_related(places, files, became)
    return places, became


def without_duplicates(listings: Sequence[Place]) -> list[Place]:
    """One listing for each name at each site. The first of them gains the details of the others."""
    matcher = PlaceMatcher(listings)
    names = [_without_town(listing) for listing in listings]
    kept: dict[int, Place] = {}
    for row, listing in enumerate(listings):
        near = (other for other in matcher.at_same_site(listing) if other in kept)
        first = next((other for other in near if names_agree(names[row], names[other])), None)
        if first is None:
            kept[row] = listing
        else:
            kept[first] = _combine(kept[first], listing)
    return list(kept.values())


def _without_town(place: Place) -> str:
    """The name, less a town that only tells its branch: "Luna Pizza Alder" is "Luna Pizza"."""
    name, town = fold(place.name), fold(place.city)
    return name.removeprefix(f"{town} ").removesuffix(f" {town}") or place.name


def _link_related(
    places: list[Place], files: Sequence[Sequence[Place]], became: list[list[int]]
) -> None:
    """Turn the ids in `related`, which are those of a listing's own file, into merged ones."""
    linked: defaultdict[int, list[int]] = defaultdict(list)
    for listings, rows in zip(files, became, strict=True):
        if any(listing.related for listing in listings):
            row_of = {listing.id: row for listing, row in zip(listings, rows, strict=True)}
            for listing, row in zip(listings, rows, strict=True):
                linked[row] += [row_of[other] for other in listing.related if other in row_of]
    for row, others in linked.items():
        ids = dict.fromkeys(places[other].id for other in others if other != row)
        places[row] = replace(places[row], related=tuple(ids))


def _is_repeat(listing: Place, first: Place) -> bool:
    """Whether two rows of a file with one id are one place. The id never outvotes an address."""
    if not names_agree(listing.name, first.name):
        return False
    if not SOURCES[listing.source].local_ids:
        return True
    if listing.city and first.city and fold(listing.city) != fold(first.city):
        return False
    one, other = parse_street(listing.address), parse_street(first.address)
    return not (one and other) or streets_agree(one, other)


def _find_twins(
    listings: Sequence[Place], places: list[Place], row_of: dict[str, int]
) -> dict[int, int]:
    """Position in `listings` -> row in `places`, each row at most once."""
    if not places:
        return {}
    twins = {}
    matcher, reverse = PlaceMatcher(places), PlaceMatcher(listings)
    for position, listing in enumerate(listings):
        row = row_of.get(listing.id)
        if (row is not None and _same_listing(listing, places[row])) or (
            (row := _located(matcher, listing)) is not None
            and (_located(reverse, places[row]) == position)
        ):
            twins[position] = row
    return twins


def _same_listing(listing: Place, place: Place) -> bool:
    """Whether two listings with one id are one place. Two tables may number two branches alike."""
    if SOURCES[listing.source].local_ids and (
        (listing.address and place.address) or listing.city not in ("", place.city)
    ):
        return False
    return names_agree(listing.name, place.name)


def _located(matcher: PlaceMatcher, place: Place) -> int | None:
    found = matcher.match(place.name, place.address, place.latitude, place.longitude, guess=False)
    return found.rows[0] if found.located else None


def _combine(first: Place, later: Place) -> Place:
    """One place with the first's identity and a current source's details.

    The average and the count both come from one listing, which `source` then names.
    """
    fresh, old = (later, first) if SOURCES[later.source].current else (first, later)
    located = fresh if fresh.latitude is not None else old
    rated = first if first.average is not None or later.average is None else later
    # Maps keep a place long after it has gone.
    outlived = SOURCES[fresh.source].current and SOURCES[old.source].sure_closures and old.closed
    features = {*fresh.features, *set(old.features).difference(fresh.lacks)}
    names = (*first.other_names, later.name, *later.other_names)
    return replace(
        first,
        source=rated.source,
        address=fresh.address if fresh.address[:1].isdigit() else old.address or fresh.address,
        city=first.city or later.city,
        state=first.state or later.state,
        postal_code=fresh.postal_code or old.postal_code,
        neighbourhoods=first.neighbourhoods or later.neighbourhoods,
        latitude=located.latitude,
        longitude=located.longitude,
        categories=tuple(dict.fromkeys(first.categories + later.categories)),
        average=rated.average,
        review_count=rated.review_count,
        price=first.price or later.price,
        features=in_order(features),
        lacks=in_order({*first.lacks, *later.lacks} - features),
        hours=fresh.hours or old.hours,
        closed=fresh.closed or outlived,
        chain=fresh.chain or old.chain,
        phone=fresh.phone or old.phone,
        website=fresh.website or old.website,
        other_names=other_names(
            first.name, (n for n in names if name_key(n) != name_key(first.name))
        ),
    )


def _with_free_id(
    place: Place, taken: dict[str, int], suffixes: Mapping[str, Iterator[int]]
) -> Place:
    if place.id not in taken:
        return place
    free = next(name for n in suffixes[place.id] if (name := f"{place.id}~{n}") not in taken)
    return replace(place, id=free)
