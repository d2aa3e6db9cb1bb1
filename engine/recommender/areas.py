"""Which of today's metro areas a stored home, server area or added place is in, and its clock.

A metro area is named after its largest town, so an import can rename it.
"""

from collections import Counter, defaultdict
from dataclasses import replace
from functools import cached_property, lru_cache
from zoneinfo import ZoneInfo

from engine.core.catalogue import Catalogue
from engine.core.geo import Area
from engine.core.text import fold

REMEMBERED_POSITIONS = 20_000
_ZONE_SAMPLE = 10_000


class MetroLinker:
    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue
        self._nearest = lru_cache(REMEMBERED_POSITIONS)(catalogue.nearest_metro)
        step = len(catalogue) // _ZONE_SAMPLE + 1
        zones = Counter((p.metro, p.timezone) for p in catalogue.places[::step] if p.timezone)
        self._zones: dict[str | None, str] = {}
        for (metro, zone), _ in zones.most_common():
            self._zones.setdefault(metro, zone)
            self._zones.setdefault(None, zone)

    def zone(self, metro: str | None) -> ZoneInfo | None:
        """The time zone of a metro area, or else of the largest. None if no place has one."""
        name = self._zones.get(metro or None) or self._zones.get(None)
        return ZoneInfo(name) if name else None

    def is_outdated(self, area: Area | None) -> bool:
        return area is not None and bool(area.metro) and area.metro not in self._catalogue.metros

    def metro(self, area: Area) -> str:
        """Its metro area's present name: by position, or else by town. Empty if there is none."""
        if area.metro in self._catalogue.metros:
            return area.metro
        if area.latitude is not None and area.longitude is not None:
            nearest = self._nearest(round(area.latitude, 2), round(area.longitude, 2))
            if nearest:
                return nearest
        return self._by_town.get(fold(area.label)) or self._by_town.get(fold(area.metro), "")

    def updated(self, area: Area | None) -> Area | None:
        """`area` under its metro area's present name; as it was if no place is near it now."""
        return area and replace(area, metro=self.metro(area) or area.metro)

    @cached_property
    def _by_town(self) -> dict[str, str]:
        """The metro area that has most of each town's places."""
        counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for place in self._catalogue.places:
            counts[place.city][place.metro] += 1
        return {fold(town): metros.most_common(1)[0][0] for town, metros in counts.items() if town}
