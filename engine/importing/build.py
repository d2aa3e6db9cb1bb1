"""One import: read every file once, and write the catalogue."""

import gc
from collections.abc import Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from datetime import date, timedelta
from functools import partial
from itertools import compress
from pathlib import Path
from typing import TypeVar

from msgspec.structs import replace

from engine.core.arrays import Ints
from engine.core.dataset import SECONDS_PER_DAY
from engine.core.environment import return_free_memory
from engine.core.errors import ForkcastError
from engine.core.places import Place
from engine.core.progress import Progress, silent
from engine.core.selection import Selection, TableOptions, Town
from engine.importing.countries import usual_units
from engine.importing.friendships import Friendships
from engine.importing.listings import LEFT_OUT, Listings, folder_of
from engine.importing.ratings import PlaceKeys, RatingColumns, times_of
from engine.importing.selector import check_selection
from engine.importing.spots import tidy_map, with_neighbourhoods
from engine.importing.summary import ImportSummary
from engine.importing.text_spool import Texts
from engine.importing.town_spellings import town_spellings
from engine.importing.town_table import load_town_table
from engine.importing.towns import table_for
from engine.sources.files import StoredFile, Stream, find_files, reading, tar_members
from engine.sources.recognition import recognise, recognise_sheets
from engine.sources.records import DataFile, FileKind, ReadOptions, Review, Tip
from engine.sources.registry import GOOGLE, OSM, SOURCES
from engine.sources.tables.header import same_heading
from engine.store.catalogue_schema import CatalogueInfo
from engine.store.catalogue_writer import CatalogueWriter

_WHOLE_RELEASE = 10_000
"""This many businesses are a release, and not one town of several."""
_ELSEWHERE = "of places that are not in the catalogue"

Remark = TypeVar("Remark", Review, Tip)


def build_catalogue(
    paths: Sequence[Path],
    target: Path,
    selection: Selection = Selection(),  # noqa: B008
    progress: Progress = silent,
    source: str | None = None,
    tables: TableOptions = TableOptions(),  # noqa: B008
    town: Town | None = None,
    downloads: Sequence[StoredFile] = (),
) -> ImportSummary:
    """Write the catalogue of the files, folders and archives in `paths` to `target`.

    `source` overrides the source of every place. `downloads` are the files of the `town`.
    Nothing is left at `target` after an error.
    """
    check_selection(selection)
    with ExitStack() as stack:
        files = _in_reading_order([*downloads, *find_files(paths, stack)], tables)
        writer = stack.enter_context(CatalogueWriter.create(target))
        job = _Import(writer, selection, town, tables, target.parent, stack)
        job.read_all(files, progress)
        _check_columns(tables, job.summary)
        return_free_memory()
        places, row_of_key = job.write(progress, source)
        writer.write_info(
            CatalogueInfo(
                paths=tuple(path.resolve() for path in paths),
                selection=selection,
                source=source,
                sources=(source,) if source else tuple(sorted(job.listings.sources)),
                data_date=job.data_date,
                attribution=job.summary.attribution,
                places=len(places),
                reviewers=job.summary.reviewers,
                ratings=job.summary.ratings,
                tables=tables,
                units="km" if source else usual_units(places),
                town=town,
            )
        )
        summary, texts, large = job.summary, job.texts, len(job.listings) >= _WHOLE_RELEASE
        del job
        if large:
            load_town_table.cache_clear()
            gc.collect()  # On a small server, indexing needs this memory back.
            return_free_memory()
        summary.texts = texts.finish(row_of_key, places, partial(progress, "Indexing texts"))
        summary.text_cap = texts.cap
    del texts, places
    if large:
        gc.collect()  # So does training.
        return_free_memory()
    progress("Writing the catalogue", 1.0)
    return summary


def _in_reading_order(
    files: list[StoredFile], tables: TableOptions
) -> list[tuple[FileKind, StoredFile]]:
    """The files with their kinds. Places come first, so that others' rows can be filtered."""
    kinds = []
    for stored in files:
        with stored.open() as (stream, _):
            if stream.is_tar or stream.is_workbook:
                kinds.append((FileKind.ARCHIVE, stored))
            else:
                file = recognise(stream, ReadOptions(stored.named, tables))
                kinds.append((file.kind if file else FileKind.UNUSED, stored))
    return sorted(kinds, key=lambda pair: pair[0])


def _check_columns(tables: TableOptions, summary: ImportSummary) -> None:
    """Refuse a `--column` that no table had any use for."""
    read = [column for report in summary.reports for column in report.columns]
    for field, heading in tables.columns.items():
        if heading and not any(f == field and same_heading(h, heading[:60]) for h, f in read):
            found = [h for h, _ in read] + [h for report in summary.reports for h in report.unused]
            raise ForkcastError(
                f'No table has a column "{heading}" to read as {field}. '
                f"The headings are: {', '.join(list(dict.fromkeys(found))[:60]) or 'none'}."
            )


class _Import:
    """What has been read so far. It is joined only at the end, as a tar's files have any order."""

    def __init__(
        self,
        writer: CatalogueWriter,
        selection: Selection,
        town: Town | None,
        tables: TableOptions,
        scratch: Path,
        stack: ExitStack,
    ) -> None:
        self.summary = ImportSummary()
        self.listings = Listings(selection, town, self.summary)
        self.data_date: date | None = None
        self._writer, self._tables = writer, tables
        self._keys = PlaceKeys(self.listings)
        self._ratings = RatingColumns()
        self.texts = Texts(writer)
        self._friendships = Friendships(self._ratings.reviewers, scratch, stack)
        self._newest = 0
        self._last_archive = False
        self._ratings_read = self._rating_files = 0
        self._may_repeat = False
        self._descriptions: list[tuple[str, list[Tip]]] = []

    def read_all(self, files: list[tuple[FileKind, StoredFile]], progress: Progress) -> None:
        total = sum(stored.size for _, stored in files) or 1
        done, checked = 0, False
        archives = [stored for kind, stored in files if kind is FileKind.ARCHIVE]
        for kind, stored in files:
            self._last_archive = archives[-1:] == [stored]
            if kind > FileKind.ARCHIVE and not checked:
                self.listings.check()  # Before minutes of reading, and not after.
                checked = True
            with (
                stored.open() as (stream, position),
                closing(self._read_stream(stream, stored.named)) as steps,
            ):
                for _ in steps:
                    progress("Reading", min((done + position()) / total, 1.0))
            done += stored.size
        progress("Reading", 1.0)

    def write(self, progress: Progress, source: str | None) -> tuple[list[Place], Ints]:
        """Write all but the texts. Returns the places, and the row of each key that `texts` has."""
        summary = self.summary
        progress("Writing the catalogue", 0.0)
        for name, tips in self._descriptions:
            if tips:
                self.texts.add_tips(*self._wanted(tips, name, archived=False)[:2])
        places = self.listings.finish()
        town_map = tidy_map(self.listings.maps, places)
        places = with_neighbourhoods(places, town_map.spots)
        self._writer.write_map(town_map)
        if any(place.city for place in places):
            self._writer.write_towns(town_spellings(places, table_for(places)))
        summary.spots, summary.map_lines = len(town_map.spots), len(town_map.lines)
        if source:
            places = [replace(place, source=source) for place in places]
        row_of_key = self._keys.rows()
        reviewers, ratings, row_of_number = self._ratings.finish(
            row_of_key, places, self._may_repeat
        )
        return_free_memory()  # The many small parts have been joined, here and below.
        friends = self._friendships.finish(row_of_number)
        return_free_memory()
        progress("Writing the catalogue", 0.2)
        self._writer.write_places(places)
        self._writer.write_ratings(reviewers, ratings, friends)
        progress("Writing the catalogue", 0.5)
        summary.places, summary.closed = len(places), sum(place.closed for place in places)
        summary.metros = len({place.metro for place in places})
        summary.reviewers, summary.ratings = len(reviewers), len(ratings)
        summary.friendships = len(friends)
        repeats, foreign = self._ratings.repeats, self._ratings.other_scale
        summary.left_out["rating", _ELSEWHERE] = (
            self._ratings_read - len(ratings) - repeats - foreign
        )
        summary.left_out["rating", "of places that show another source's average"] = foreign
        summary.left_out["rating", "listed more than once"] = repeats
        mapped = {OSM.name} if town_map.spots or town_map.lines else set()
        credits = (SOURCES[name].credit for name in sorted(self.listings.sources | mapped))
        summary.attribution = " · ".join(filter(None, credits))
        if self._newest:
            self.data_date = date(1970, 1, 1) + timedelta(self._newest // SECONDS_PER_DAY)
        return places, row_of_key

    def _read_stream(
        self, stream: Stream, named: bool, archived: bool = False
    ) -> Generator[None, None, None]:
        """Take in a file, or each file of a tar, or each sheet of a workbook."""
        if stream.is_workbook:
            for name, file in recognise_sheets(stream, ReadOptions(named, self._tables)):
                yield from self._read(name, file, archived=True)
        elif stream.is_tar:
            with closing(tar_members(stream)) as members:
                for member in members:
                    with reading(member.name):
                        yield from self._read_stream(member, named=False, archived=True)
        else:
            file = recognise(stream, ReadOptions(named, self._tables))
            yield from self._read(stream.name, file, archived)

    def _read(self, name: str, file: DataFile | None, archived: bool) -> Iterator[None]:
        """Take in one file, pausing after each batch."""
        if file is None:
            self.summary.strays.append(name.rpartition("/")[2])
            return
        self.summary.reports.append(file.report)
        if file.kind is FileKind.PLACES:
            found = file.places()
            self.listings.add(name, file.source, found.places)
            self.listings.maps.append(found.town_map)
            self._descriptions.append((name, list(found.descriptions)))
            self.summary.left_out.update({("place", why): n for why, n in found.dropped.items()})
            self.summary.left_out["map feature", "with no name"] += found.nameless
            dates = (self.data_date, found.exported, file.source.collected)
            self.data_date = max(filter(None, dates), default=None)
            yield
        elif file.kind is FileKind.REVIEWS:
            if self._last_archive and len(self.listings) >= _WHOLE_RELEASE:
                self.listings.check()  # No more places will come, so refuse a mistyped city now.
            self._rating_files += 1
            self._may_repeat |= self._rating_files > 1 or file.source is GOOGLE
            self.texts.expect(self.listings.review_counts())
            for batch in file.reviews():
                reviews, keys, seconds = self._wanted(batch, name, archived)
                self._ratings.add(file.source, reviews, keys, seconds)
                self.texts.add_reviews(reviews, keys)
                yield
            self._ratings.end_file(file.stars)
            self.texts.end_file(file.stars)
            self._ratings_read += file.report.good - file.report.unrated
            self.summary.left_out["rating", "with no score"] += file.report.unrated
        elif file.kind is FileKind.TIPS:
            for tips in file.tips():
                self.texts.add_tips(*self._wanted(tips, name, archived)[:2])
                yield
        elif file.kind is FileKind.FRIENDS:
            early = archived and not self._ratings_read
            for lists in file.friends():
                self._friendships.add(file.source, lists, early)
                yield

    def _wanted(
        self, batch: list[Remark], name: str, archived: bool
    ) -> tuple[list[Remark], Ints, Ints]:
        """The reviews or tips of places that may be in the catalogue, with keys and times."""
        keys = self._keys.of([item.business_id for item in batch], folder_of(name), archived)
        wanted = keys != LEFT_OUT
        batch = list(compress(batch, wanted.tolist()))
        seconds, unreadable = times_of(batch)
        self.summary.undated += unreadable
        self._newest = max(self._newest, int(seconds.max(initial=0)))
        return batch, keys[wanted], seconds
