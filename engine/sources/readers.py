"""Finding the source whose reader knows a file."""

import re
from importlib import import_module

from engine.core.errors import ForkcastError
from engine.sources.files import Stream
from engine.sources.records import DataFile, ReadOptions
from engine.sources.registry import SOURCES
from engine.sources.tables import refuse_table

_DATA_NAME = re.compile(
    r"(business|restaurant|place|review|rating|tip|friend|user|dataset)[^/]*"
    r"\.(json|jsonl|ndjson|geojson|csv|tsv|xlsx?|ods|tar|tgz|zip)(\.gz)?$",
    re.IGNORECASE,
)


def recognise(stream: Stream, options: ReadOptions) -> DataFile | None:
    """What `stream` holds, judged from its head. None for a stray file in a folder or an archive.

    An unknown file that the operator named, or whose name promises data, is refused: going on
    without it would quietly lose what it should have held.
    """
    for source in SOURCES.values():
        if source.reader:
            file: DataFile | None = import_module(source.reader).recognise(stream, options)
            if file:
                return file
    blank = stream.opening.strip() in ("", "[]")
    if not options.named and (blank or not _DATA_NAME.search(stream.name)):
        return None
    if stream.is_json:
        raise ForkcastError(
            f"{stream.name} is JSON, but holds no businesses (business_id, name), reviews "
            "(user_id, business_id, stars) or map features. Check that it is the right file."
        )
    raise refuse_table(
        stream, "name (for places), user_id, business_id and stars, or user_id and friend_id"
    )
