"""Every source of places and ratings, and all that the rest of Forkcast knows about each."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date


@dataclass(frozen=True, slots=True)
class Source:
    name: str
    """Stored with each place and rating, so it never changes."""
    label: str
    """Shown before its averages: "Yelp 4.5"."""
    terms: str
    """One sentence on what its data may be used for."""
    restricted: bool = False
    """Its terms restrict showing the data to the public."""
    credit: str = ""
    """What its licence requires wherever the data is shown."""
    scale: int | None = 5
    """The top score. None if that differs from file to file, and is decided from the values."""
    generosity: float = 0.0
    """How many stars its averages run above those that Yelp gives the same places."""
    collected: date | None = None
    """The month in which its data ends, if that is the same for every copy of it."""
    trust: int = 0
    """Of listings that merge, the most trusted gives the id, the name and the average."""
    current: bool = False
    """It is kept up to date, so its hours, address and closures win when listings merge."""
    sure_closures: bool = False
    """Its closures are checked, so they hold even if a map still shows the place."""
    has_duplicates: bool = False
    """One file may list a place twice, under different ids."""
    statewide: bool = False
    """Its files each cover a state, so the import of a town takes only those around the town."""
    main_first: bool = False
    """A place's first category is its main one."""
    local_ids: bool = False
    """Its place ids mean nothing outside their own file."""
    reader: str = ""
    """A module with `recognise(stream, options) -> DataFile | None`, imported when needed."""


YELP = Source(
    "yelp",
    label="Yelp",
    terms="Yelp licenses its data for academic use, and restricts showing it to others.",
    restricted=True,
    trust=4,
    reader="engine.sources.yelp",
)
GOOGLE = Source(
    "google",
    label="Google",
    main_first=True,
    terms="Google Local 2021 is research data from Google Maps, and its page states no licence.",
    restricted=True,
    credit="Google's averages are from Sep 2021 (Google Local, UC San Diego)",
    generosity=0.7,  # Li and Hecht, 2020.
    collected=date(2021, 9, 1),
    trust=2,
    sure_closures=True,
    statewide=True,
    reader="engine.sources.google_local",
)
TAKEOUT = Source(
    "takeout",
    label="Listed",
    terms="A Google Takeout file holds its owner's own saved places and reviews.",
    trust=1,
    reader="engine.sources.takeout",
)
OSM = Source(
    "osm",
    label="OpenStreetMap",
    main_first=True,
    terms="OpenStreetMap's data is under the ODbL: anyone may be shown it, with its credit.",
    credit="Map data © OpenStreetMap contributors (ODbL)",
    current=True,
    reader="engine.sources.osm",
)
OVERTURE = Source(
    "overture",
    label="Overture",
    main_first=True,
    terms="Overture's places are under CDLA Permissive 2.0 and the like: anyone may be shown them.",
    credit="Overture Maps Foundation",
    trust=-1,
    has_duplicates=True,
    reader="engine.sources.overture",
)
TABLE = Source(
    "table",
    label="Listed",
    terms="A table is under the terms of whoever made it.",
    scale=None,
    trust=3,
    local_ids=True,
    reader="engine.sources.tables.reader",
)
DEMO = Source("demo", label="Demo", terms="The demo city is invented, and free to show.")
ADDED = Source("added", label="Members", terms="An added place is shown only where it was added.")

SOURCES: Mapping[str, Source] = {
    source.name: source for source in (GOOGLE, YELP, TAKEOUT, OVERTURE, OSM, TABLE, DEMO, ADDED)
}
"""By name. A file is offered to the readers in this order."""
