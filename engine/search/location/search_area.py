"""Where a search looks: what the query says, or else the asker's home or their server's area."""

from collections.abc import Sequence
from dataclasses import replace
from functools import reduce

import numpy as np

from engine.core.arrays import Bools, Floats
from engine.core.display import some
from engine.core.geo import Area, format_distance
from engine.core.text import fold
from engine.language.formats import joined
from engine.language.lexicon import table
from engine.language.translation import mark, tr, trn
from engine.search import query as q
from engine.search.filters.conditions import Condition
from engine.search.index import Scope
from engine.search.location.gazetteer import Region, area_name
from engine.search.location.radius import NEAR_KM, TOWN_KM, Radius
from engine.search.query import Clause, Query

_NO_HOME = mark("I don't know where you are: set a town, postcode or street with `!home`.")
_SIDES = {
    "north": mark("north {area}"),
    "south": mark("south {area}"),
    "east": mark("east {area}"),
    "west": mark("west {area}"),
}
_METROS_NAMED = 4
_CLOSE_KM = 5.0
"""Someone who allows a longer way than this does not mind the trip."""


class SearchArea:
    """The conditions, radius and default metro area that a query's locations come to."""

    def __init__(self, scope: Scope, query: Query) -> None:
        self._scope, self._query = scope, query
        self._labels: list[str] = []
        self._regions: list[Region] = []
        """The regions that places must be inside."""
        self.conditions: list[Condition] = []
        self.radius: Radius | None = None
        self.notes: list[str] = []
        self.from_home = False

        # A name that several metro areas use means the one that the query or the asker is in.
        certain = [inside.regions for _, inside in query.each(q.Inside) if len(inside.regions) == 1]
        self._context = certain[-1][0].area.metro if certain else scope.metro
        self._add_points()
        for group in self._query.groups(q.Inside):
            self._add_group(group, group)
        self.chosen = bool(self.radius) or len({region.area.metro for region in self._regions}) == 1
        """Whether anything picked one metro area."""
        self.metro = "" if self.radius or self._regions or query.waives("area") else scope.metro
        """The default metro area, when the query does not say where."""
        self.chosen |= bool(self.metro)
        if self.radius is None:
            self._measure_from_asker()
        self._add_radius()
        self.near = bool(self.radius and self.radius.radii and self.radius.radii[0] <= _CLOSE_KM)
        """Whether the query asks for nearness, and is not merely measured from home."""
        if self.radius is None and (middle := self._middle_of_neighbourhood()):
            self.radius, self.near = Radius(middle), True
        self.label = " ".join(self._labels)
        """The area as the heading words it, such as "in Tempe"."""

    def label_for(self, km: Floats | None) -> str:
        """The label, which does not say "near" if all the places found are out of town."""
        widened = self.radius and len(self.radius.radii) > 1
        if not widened or km is None or not len(km) or not km.min() > TOWN_KM:
            return self.label
        reach = format_distance(float(km.max()), self._scope.asker.units)
        return " ".join([*self._labels[:-1], self._within(reach)])

    def _within(self, distance: str) -> str:
        if self.from_home or self.radius is None:
            return tr("within {distance} of you", distance=distance)
        area = area_name(self.radius.centre)
        return tr("within {distance} of {area}", distance=distance, area=area)

    def _add_points(self) -> None:
        for clause, elsewhere in self._query.each(q.Elsewhere):
            self._lack(clause, _unknown(self._scope, elsewhere.label))
            self._labels += [tr("in {area}", area=elsewhere.label)] * (not self._scope.loosen)
        for clause, near in self._query.each(q.Near):
            self._centre_on(near.area, clause)
        for clause, downtown in self._query.each(q.Downtown):
            self._add_downtown(clause, downtown.near)
        for clause in self._query.clauses:
            if clause.negated and isinstance(clause.meaning, q.NearMe | q.Within):
                self._lack(clause, tr("I can search within a distance, but not beyond one."))

    def _add_downtown(self, clause: Clause, near: bool) -> None:
        """A neighbourhood of that name, or else the most crowded part of the town in question."""
        gazetteer = self._scope.main.gazetteer
        asked = [
            (other, region)
            for other, inside in self._query.each(q.Inside)
            for region in self._local(inside.regions)
            if region.kind == "town" and not other.negated
        ]
        words = clause.text.split()
        names = [*(words[at:] for at in range(len(words))), *zip(table("words")["centre"])]
        listed = next(filter(None, map(gazetteer.exactly, names)), ())
        listed = tuple(region for region in listed if self._context in ("", region.area.metro))
        if listed and all(town.area.label == town.area.metro for _, town in asked):
            self._add_group([replace(clause, meaning=q.Inside(listed, near))], [clause])
            return
        metro = self._context or next((region.area.metro for region in gazetteer.metros()), "")
        towns = [town for _, town in asked] or self._local(gazetteer.exactly(fold(metro).split()))
        centre = gazetteer.downtown(towns[0]) if towns else None
        if centre is None:
            self._lack(clause, tr("This data does not say where downtown is."))
            return
        self._centre_on(centre, clause)
        self._query = self._query.without([other for other, _ in asked[:1]])

    def _add_group(self, group: Sequence[Clause], clauses: Sequence[Clause]) -> None:
        """Add regions joined by "or". A single one is the centre after "near" or "within"."""
        options = [clause.meaning for clause in group if isinstance(clause.meaning, q.Inside)]
        regions = [(region, one.side) for one in options for region in self._local(one.regions)]
        (first, side), negated = regions[0], group[0].negated
        measured = any(self._query.each(q.Within)) and not any(self._query.each(q.NearMe))
        placed = first.area.latitude is not None and first.kind != "state" and not side
        if (
            (options[0].near or measured)
            and placed
            and len(group) == 1
            and not (negated or self.radius)
        ):
            self.radius = Radius(first.area, NEAR_KM, self._mask(first))
            return
        self._labels.append(_inside(regions, negated))
        inside = reduce(np.logical_or, [self._mask(region, side) for region, side in regions])
        self.conditions.append(Condition("", inside ^ negated, clauses))
        self._regions += [] if negated else [region for region, _ in regions]

    def _measure_from_asker(self) -> None:
        """With no centre in the query, distances are from home, or from the area searched."""
        asker, query = self._scope.asker, self._query
        near_me = [clause for clause, _ in query.each(q.NearMe) if not clause.negated]
        measured = any(query.each(q.Within))
        wanted = near_me or measured or any(s.order == "distance" for _, s in query.each(q.Sort))
        radii = NEAR_KM if near_me else ()
        home = asker.home if asker.home and asker.home.latitude is not None else None
        away = home and self._regions and all(r.area.metro != home.metro for r in self._regions)
        if home and (near_me or ((wanted or asker.private) and not away)):
            self.radius, self.from_home = Radius(replace(home, label="you"), radii), True
            return
        if not wanted:
            return
        areas = [*(region.area for region in self._regions), None if self._regions else asker.area]
        if centre := next((area for area in areas if area and area.latitude is not None), None):
            self.radius = Radius(centre, radii)
            note = tr("Distances are from {area}.", area=area_name(centre))
            self.notes.append(note if home else f"{tr(_NO_HOME)} {note}")
        elif not measured:
            self.notes.append(tr(_NO_HOME) + " " + tr("Distance is left out."))

    def _add_radius(self) -> None:
        for clause, within in self._query.each(q.Within)[-1:]:
            distance = format_distance(within.km, within.units)
            if self.radius is None:
                self._lack(clause, tr("I don't know where you are (set it with `!home`)."))
                self._labels += [tr("within {distance}", distance=distance)] * (
                    not self._scope.loosen
                )
                return
            self.radius = Radius(self.radius.centre, (within.km,))
            self._labels.append(self._within(distance))
            return
        if self.radius and self.radius.radii:
            area = area_name(self.radius.centre)
            self._labels.append(tr("near you") if self.from_home else tr("near {area}", area=area))

    def _middle_of_neighbourhood(self) -> Area | None:
        """Its edges are uncertain, so "in" one neighbourhood also means near its middle."""
        areas = [region.area for region in self._regions if region.kind == "neighbourhood"]
        return areas[0] if len(areas) == 1 and areas[0].latitude is not None else None

    def _centre_on(self, area: Area, clause: Clause) -> None:
        if clause.negated:
            km = self._scope.distances(np.arange(len(self._scope.asker.view)), area)
            self.conditions.append(Condition("", km > NEAR_KM[0], [clause]))
            self._labels.append(tr("not near {area}", area=area_name(area)))
        elif self.radius:
            name = area_name(area)
            self.notes.append(
                tr("A search has one centre, so “near {area}” is set aside.", area=name)
            )
        else:
            self.radius = Radius(area, NEAR_KM)

    def _lack(self, clause: Clause, note: str) -> None:
        self.conditions.append(Condition("", self._scope.mask(), [clause], note))

    def _local(self, regions: Sequence[Region]) -> list[Region]:
        here = [region for region in regions if region.area.metro == self._context]
        return here if here and regions[0].kind != "state" else list(regions)

    def _mask(self, region: Region, side: str = "") -> Bools:
        inside = self._scope.column(lambda part: part.in_region(region))
        if not side:
            return inside
        axis = "latitude" if side in ("north", "south") else "longitude"
        rows = np.flatnonzero(inside)
        offset = self._scope.asker.view.column(axis, rows) - (getattr(region.area, axis) or 0)
        return self._scope.mask(rows[offset >= 0 if side in ("north", "east") else offset <= 0])


def _inside(regions: Sequence[tuple[Region, str]], negated: bool) -> str:
    """The heading's words for regions, each with any side of it."""
    kind = regions[0][0].kind
    names = []
    for region, side in regions:
        bare = kind == region.kind == "metro"
        name = region.area.metro if bare else area_name(region.area)
        names.append(tr(_SIDES[side], area=name) if side else name)
    area = joined([*dict.fromkeys(names)], "or")
    if kind == "street":
        return tr("not on {street}", street=area) if negated else tr("on {street}", street=area)
    if kind == "metro" and negated:
        return tr("not in the {town} area", town=area)
    if kind == "metro":
        return tr("in the {town} area", town=area)
    return tr("not in {area}", area=area) if negated else tr("in {area}", area=area)


def _unknown(scope: Scope, label: str) -> str:
    metros = [region.area.metro for region in scope.main.gazetteer.metros()]
    if not metros:
        return tr("{area} is not in this catalogue, which has no towns.", area=label)
    towns = some(metros, _METROS_NAMED)
    if scope.main.catalogue.spots:
        return trn(
            "{area} is not in this catalogue, which has the area of {towns}.",
            "{area} is not in this catalogue, which has the areas of {towns}.",
            len(metros),
            area=label,
            towns=towns,
        )
    return trn(
        "{area} is not in this catalogue, which has the area of {towns} "
        "but no map of its districts.",
        "{area} is not in this catalogue, which has the areas of {towns} "
        "but no map of its districts.",
        len(metros),
        area=label,
        towns=towns,
    )
