"""Importing and retraining: write new files beside the served ones, then switch in one step."""

import dataclasses
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from engine.core.catalogue import Catalogue, View
from engine.core.errors import ForkcastError
from engine.core.members import Snapshot
from engine.core.progress import Progress, silent
from engine.core.selection import Selection, TableOptions
from engine.demo import write_city
from engine.importing.build import build_catalogue
from engine.importing.conversion import convert_catalogue
from engine.importing.selector import check_selection
from engine.importing.town_download import Network, TownDownload, TownRequest, choose_town
from engine.ranking.trained import Trained
from engine.recommender.contributions import Contributions, read_contributions
from engine.recommender.linker import Linker
from engine.sources.files import check_paths
from engine.sources.registry import DEMO, GOOGLE
from engine.store import catalogue as catalogue_file
from engine.store import generations, members_file
from engine.store.catalogue_schema import CatalogueInfo
from engine.store.disk import explaining_faults
from engine.store.generations import Generation
from engine.training.member_scores import Scores, read_scores
from engine.training.model_file import ModelInfo, train


@dataclass(frozen=True, slots=True)
class TrainOptions:
    model: str = "default"
    """The model that will be served. It is fitted now so that the bot never has to."""
    learn_from_messages: bool = False
    seed: int = 0


@dataclass(frozen=True, slots=True)
class Outcome:
    generation: Generation
    lines: tuple[str, ...]
    """What was done, for people."""


_DEFAULTS = TrainOptions()
_NO_TABLE_OPTIONS = TableOptions()
_NO_TOWN = TownRequest()


def import_data(
    folder: Path,
    paths: Sequence[Path] = (),
    selection: Selection | None = None,
    *,
    tables: TableOptions = _NO_TABLE_OPTIONS,
    town: TownRequest = _NO_TOWN,
    network: Network | None = None,
    replace: bool = False,
    options: TrainOptions = _DEFAULTS,
    progress: Progress = silent,
) -> Outcome:
    """Build a catalogue, train on it and serve both.

    With no `paths` and no town's name the last import is repeated, with its own selection unless
    one is given. `tables` and `town` then add to what it was told.
    """
    last, source = None, None
    if not paths and town.name is None:
        last = _last_import(folder)
        paths, source = last.paths, last.source
        tables = TableOptions(
            last.tables.columns | tables.columns, tables.scale or last.tables.scale
        )
    chosen, which = choose_town(town, last.town if last else None)
    selection = _with_radius(selection, last, town.radius_km, chosen is not None)
    check_selection(selection)
    with _drafting(folder) as draft:
        served = generations.find(folder)
        members = members_file.readable(folder)
        download = TownDownload(chosen, folder, draft.catalogue) if chosen else None
        if download:
            if network is None:
                raise ForkcastError("A town is downloaded only by `forkcast import`.")
            check_paths(paths)  # Before a download, and not after.
            download.fetch(network, progress, alone=not paths)
        files = download.files if download else ()
        summary = build_catalogue(
            paths, draft.catalogue, selection, progress, source, tables, chosen, files
        )
        if served is not None and not replace:
            _refuse_to_drop_most(served.catalogue, draft.catalogue)
        info, contributions = _train(draft, served, members, options, progress)
        lines = [*summary.lines(), _describe(info), *_unlinked(contributions)]
        lines += _lost_sources(served, draft) if served else []
        generations.switch(folder, draft)
        if download:
            lines = [which, *lines, *download.notes, download.keep()]
    return Outcome(draft, tuple(lines))


def _last_import(folder: Path) -> CatalogueInfo:
    if generations.find(folder) is None:
        raise ForkcastError(
            f"There is no earlier import in {folder} to repeat. "
            'Name a town or the files: `forkcast import --town "Ghent"`, or `forkcast import PATH`.'
        )
    return generations.load(folder, lambda served: catalogue_file.read_info(served.catalogue))


def _with_radius(
    given: Selection | None, last: CatalogueInfo | None, radius_km: float | None, has_town: bool
) -> Selection:
    """The selection to use. One radius serves both a town and `near`."""
    selection = given or (last.selection if last else Selection())
    if radius_km is None or (has_town and not selection.near):
        return selection
    return dataclasses.replace(selection, radius_km=radius_km)


def _lost_sources(served: Generation, draft: Generation) -> list[str]:
    """Adding a town to files, or files to a town, is one import. Say if either was left behind."""
    try:
        old, new = (catalogue_file.read_info(each.catalogue) for each in (served, draft))
    except ForkcastError:
        return []
    lost = [str(path) for path in old.paths if new.town and not new.paths]
    if old.town and not new.town:
        lost.append(f'--town "{old.town.label}"')
    if old.town and old.town.google_local and GOOGLE.name not in new.sources:
        lost += ["--with google-local"] * (not new.town or new.town.label == old.town.label)
    if not lost:
        return []
    return [f"This replaces the last import. To have both, add to this one: {' '.join(lost)}"]


def retrain(
    folder: Path,
    *,
    repair: bool = False,
    options: TrainOptions = _DEFAULTS,
    progress: Progress = silent,
) -> Outcome:
    """Train on the served catalogue and members' ratings, and serve the result if it is sound.

    With `repair` the served model is unusable, so any result is better than none. A catalogue of
    format 1 is converted first.
    """
    generations.current(folder)  # With no data, refuse before anything is created.
    with _drafting(folder, wait=repair) as draft:
        served = generations.current(folder)
        generation = Generation(served.catalogue, draft.model)
        if catalogue_file.is_format_1(served.catalogue):
            generation, converting = draft, partial(progress, "Converting the catalogue")
            converting(0)
            convert_catalogue(served.catalogue, draft.catalogue, converting)
        info, _ = _train(generation, served, members_file.readable(folder), options, progress)
        if info.loses_to_average and not repair:
            raise ForkcastError(
                f"The new model predicts worse than the plain average ({_errors(info)}), "
                "so the previous one keeps serving. `forkcast evaluate` shows the details."
            )
        generations.switch(folder, generation)
    return Outcome(generation, (_describe(info),))


def build_demo(folder: Path, progress: Progress = silent) -> None:
    """Make `folder` a data folder that serves the demo city, unless it already is one."""
    if _has_catalogue(folder):
        return
    with _drafting(folder, wait=True) as draft:
        if _has_catalogue(folder):
            return  # Another process built it while we waited.
        # Hidden, so that importing the folder above never mixes invented places with real ones.
        city = folder / ".city"
        write_city(city)
        build_catalogue([city], draft.catalogue, Selection(), progress, DEMO.name)
        _train(draft, None, None, _DEFAULTS, progress)
        generations.switch(folder, draft)


def _has_catalogue(folder: Path) -> bool:
    try:
        catalogue_file.read_info(generations.current(folder).catalogue)
    except ForkcastError:
        return False
    return True


@contextmanager
def _drafting(folder: Path, wait: bool = False) -> Iterator[Generation]:
    with (
        explaining_faults(folder, "The data being served has not changed."),
        generations.drafting(folder, wait) as draft,
    ):
        yield draft


def _train(
    generation: Generation,
    served: Generation | None,
    members: Path | None,
    options: TrainOptions,
    progress: Progress,
) -> tuple[ModelInfo, Contributions]:
    progress("Loading ratings", 0)
    data = catalogue_file.read_dataset(generation.catalogue, ids=False)
    given = Contributions()
    if members:
        given = read_contributions(members, data.catalogue, options.learn_from_messages)
    progress("Loading ratings", 1)
    earlier = _earlier_scores(served, generation.catalogue, data.catalogue) if served else {}
    info = train(data, generation.model, given, earlier, options.seed, progress)
    if options.model != "default":
        Trained.open(generation.model, generation.catalogue, data.catalogue, options.model).close()
    return info, given


def _earlier_scores(served: Generation, path: Path, catalogue: Catalogue) -> Scores:
    """The members' scores in the served model, by the rows of the catalogue at `path`."""
    try:
        scores = read_scores(served.model)
        if not scores or served.catalogue == path:
            return scores
        places = catalogue_file.read_catalogue(served.catalogue).places
    except ForkcastError:
        return {}  # Training is the remedy for a damaged or outdated file.
    linker, view = Linker(catalogue), View(catalogue)
    linked = ((linker.row(Snapshot.of(places[row]), view), score) for row, score in scores.items())
    return {row: score for row, score in linked if row is not None}


def _refuse_to_drop_most(served: Path, draft: Path) -> None:
    """Stop an import that would lose over half of the places. New ids alone lose nothing."""
    try:
        old = catalogue_file.read_catalogue(served)
    except ForkcastError:
        return  # A damaged catalogue has nothing to lose, and importing is its remedy.
    new = catalogue_file.read_catalogue(draft)
    linker, view, kept = Linker(new), View(new), 0
    for place in old.places:
        kept += linker.row(Snapshot.of(place), view) is not None
        if 2 * kept >= len(old):
            return
    raise ForkcastError(
        f"This import would drop {len(old) - kept:,} of the {len(old):,} current places, so "
        "nothing was changed. Name the earlier files too to keep them, or add --replace."
    )


def _describe(info: ModelInfo) -> str:
    ratings = f"{info.ratings:,} ratings" if info.ratings else "the places' details"
    members = f" and {info.member_ratings:,} from members" if info.member_ratings else ""
    accuracy = f" On withheld ratings: {_errors(info)}." if info.rmse is not None else ""
    return f"Trained on {ratings}{members}.{accuracy}"


def _errors(info: ModelInfo) -> str:
    return f"RMSE {info.rmse:.3f}, against {info.average_rmse:.3f} for the plain average"


def _unlinked(contributions: Contributions) -> list[str]:
    unlinked, total = contributions.unlinked, contributions.ratings
    if not total:
        return []
    kept = " They are kept, and count again once their places are imported." if unlinked else ""
    return [f"Members' ratings that found no place: {unlinked:,} of {total:,}.{kept}"]
