"""Importing a town, from a loopback server that behaves as the real ones are documented to."""

import gzip
import json
import os
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from functools import cache

import pytest

from engine.core.errors import ForkcastError
from engine.core.selection import Selection
from engine.core.town_map import Box
from engine.importing import town_download
from engine.importing.town_download import Network, TownRequest
from engine.store import catalogue, generations
from engine.training.rebuild import import_data, retrain
from tests.download_server import NOT_ADMITTED, Sent, boxes_of, element, map_answer, serving, way
from tests.source_files import google_business, lines

BURLINGTON = "Burlington, VT"
LUNA, SOL = element(1, 44.48, -73.21, name="Luna"), element(2, 44.47, -73.2, name="Sol")
VERMONT = gzip.compress(
    lines(google_business("near", "Luna"), google_business("far", "Vega", 43.0, address=None))
)
ROAD = way(7, (44.48, -73.21), (44.49, -73.2), highway="primary", name="Lake Road")
WHARF = element(8, 44.481, -73.21, name="Wharf End", place="suburb", amenity="")
TIMED_OUT = 'runtime error: Query timed out in "query" at line 1 after 181 seconds.'
find_town = cache(town_download.find_town)


def radius_of(query):
    ((south, _, north, _),) = boxes_of(query)
    return round((north - south) * 111.2 / 2)


class Operator:
    def __init__(self, folder, server):
        self.folder, self.server, self.slept, self.told = folder, server, [], []
        urls = server.overpass_api, server.google_local_url
        self.network = Network(*urls, self.told.append, self.slept.append)

    def run(self, name=BURLINGTON, radius=None, google=False, paths=(), **options):
        request = TownRequest(name, radius, google)
        outcome = import_data(self.folder, paths, town=request, network=self.network, **options)
        return "\n".join(outcome.lines)

    def places(self):
        served = catalogue.read_catalogue(generations.current(self.folder).catalogue)
        return {place.name: place for place in served.places}

    def roads(self):
        path = generations.current(self.folder).catalogue
        with closing(catalogue.CatalogueReader(path)) as reader:
            return [line.name for line in reader.lines(Box(44, -74, 45, -73), ["primary"])]

    def files(self):
        return {path: path.read_bytes() for path in self.folder.rglob("*") if path.is_file()}


@pytest.fixture
def server():
    with serving() as running:
        running.answers = [map_answer(LUNA, SOL)]
        running.files["meta-Vermont.json.gz"] = Sent(VERMONT)
        yield running


@pytest.fixture
def operator(tmp_path, server, monkeypatch):
    monkeypatch.setattr(town_download, "find_town", find_town)
    return Operator(tmp_path / "data", server)


def test_a_town_is_downloaded_kept_and_imported(operator, server):
    building = {"type": "way", "id": 3, "center": {"lat": 44.49, "lon": -73.2}}
    building["tags"] = {"amenity": "cafe", "name": "Vega"}
    server.answers = [map_answer(LUNA, building, remark="runtime remark: no error")]

    summary = operator.run()

    assert summary.startswith("Town: Burlington, VT, and 15 km around it.")
    assert {(p.name, p.metro) for p in operator.places().values()} == {
        ("Luna", "Burlington"),
        ("Vega", "Burlington"),
    }
    assert (operator.folder / "downloads/burlington-vt.json").read_bytes() == server.answers[0].body
    (query,) = server.queries
    assert "[bbox:44.34" in query and query.endswith("out center tags;")
    assert server.fetched == []


def test_spots_come_with_the_places_and_lines_after_them(operator, server):
    server.answers, server.lines = [map_answer(LUNA, WHARF)], map_answer(ROAD, SOL)

    operator.run()
    retrain(operator.folder)

    assert '["railway"~"^(station|halt)$"][name]' in server.queries[0]
    assert {name: p.neighbourhoods for name, p in operator.places().items()} == {
        "Luna": ("Wharf End",)
    }
    assert operator.roads() == ["Lake Road"]


@pytest.mark.parametrize(
    ("answer", "fault"),
    [
        (Sent(status=504), "is too busy"),
        (map_answer(ROAD, remark=TIMED_OUT), "gave up part of the way"),
        (Sent(b"{}", headers={"Content-Length": 65 << 20}), "more than the limit of 64 MB"),
        (map_answer(way(7, (440, 0), (441, 0), highway="primary")), "other than map data"),
    ],
)
def test_an_import_succeeds_without_its_lines_and_says_why(operator, server, answer, fault):
    server.lines = answer

    summary = operator.run()

    assert fault in summary and "Maps are drawn without them" in summary
    assert "Nothing was changed" not in summary
    assert (len(operator.places()), operator.roads()) == (2, [])


def test_the_last_lines_are_kept_if_new_ones_cannot_be_had(operator, server):
    server.lines = map_answer(ROAD)
    operator.run()
    server.lines = Sent(status=400)

    assert "Maps keep those of the last download" in operator.run(None)
    assert operator.roads() == ["Lake Road"]


def test_spots_alone_are_no_places_to_eat(operator, server):
    server.answers = [map_answer(WHARF)]
    with pytest.raises(ForkcastError, match="has no places to eat or drink"):
        operator.run()


def test_repeating_refreshes_the_map_and_keeps_the_rest(operator, server, tmp_path):
    (tmp_path / "ours.csv").write_text("name\nOur Canteen\n")
    operator.run(radius=5, google=True, paths=[tmp_path / "ours.csv"])
    server.answers = [map_answer(LUNA, SOL, element(3, 44.46, -73.2, name="Newcomer"))]

    operator.run(None)

    places = operator.places()
    assert set(places) == {"Luna", "Sol", "Newcomer", "Our Canteen"}
    assert (places["Luna"].average, places["Our Canteen"].metro) == (4.3, "Burlington")
    assert server.queries[0] == server.queries[1]
    assert server.fetched == ["meta-Vermont.json.gz"]
    assert b"Newcomer" in (operator.folder / "downloads/burlington-vt.json").read_bytes()


def test_a_radius_or_google_alone_changes_the_last_town(operator, server):
    operator.run(selection=Selection(categories=("Restaurants",)))
    operator.run(None, radius=30)
    operator.run(None, google=True)

    assert [radius_of(query) for query in server.queries] == [15, 30, 30]
    assert operator.places()["Luna"].source == "google"
    info = catalogue.read_info(generations.current(operator.folder).catalogue)
    assert info.selection == Selection(categories=("Restaurants",))
    assert "add to this one: --with google-local" in operator.run()


def test_a_retrain_downloads_nothing(operator, server):
    operator.run()
    retrain(operator.folder)
    assert len(server.queries) == 1


def test_importing_the_data_folder_leaves_out_its_downloads(operator):
    operator.run(google=True)
    (operator.folder / "ours.csv").write_text("name\nOur Canteen\n")
    summary = operator.run(None, paths=[operator.folder], replace=True)
    assert set(operator.places()) == {"Our Canteen"}
    assert 'add to this one: --town "Burlington, VT" --with google-local' in summary


def test_another_town_needs_replace(operator, server):
    operator.run()
    before = operator.files()
    server.answers = [map_answer(element(9, 51.05, 3.72, name="Frituur", **{"addr:city": "Gent"}))]

    with pytest.raises(ForkcastError, match="--replace"):
        operator.run("Ghent")
    assert operator.files() == before

    operator.run("Ghent", replace=True)
    assert [(p.city, p.metro) for p in operator.places().values()] == [("Gent", "Ghent")]


def test_it_waits_as_asked_between_tries(operator, server):
    later = Sent(status=429, headers={"Retry-After": 45})
    server.answers = [Sent(status=429), Sent(status=504), later, map_answer(LUNA)]
    operator.run()
    assert sum(operator.slept) == 30 + 5 + 45


def test_it_declares_less_memory_until_a_busy_server_admits_it(operator, server):
    server.free_memory_mb = 100
    assert "Kept 2 places" in operator.run()
    assert len(server.queries) == 4


def test_no_try_is_refused_as_a_duplicate_of_those_before(operator, server):
    server.answers = [Sent(status=429)] * 3 + [map_answer(LUNA)]
    assert "Kept 1 place" in operator.run()


def test_a_fourth_import_in_a_row_gets_past_the_refusal_of_duplicates(operator, server):
    for _ in range(4):
        assert "Kept 2 places" in operator.run()
    assert (len(server.queries), sum(operator.slept)) == (5, 30)


@pytest.mark.parametrize(
    ("centre", "radius", "inside", "corner"),
    [
        ("44.48, -73.21", 15, [(44.61, -73.21), (44.48, -73.03)], (44.6, -73.04)),
        ("60, 10", 100, [(60, 8.25), (60.89, 10), (60, 11.75)], (60.8, 11.7)),
        ("-16.8, 179.99", 15, [(-16.8, 179.9), (-16.8, -179.9)], (-16.92, -179.88)),
        ("-16.8, -179.99", 15, [(-16.8, 179.9), (-16.8, -179.9)], (-16.92, 179.88)),
        ("-89.99, 20", 3, [(-89.99, 20), (-89.99, -160)], (-89.97, -160)),
    ],
    ids=["town", "several boxes", "west of 180", "east of 180", "pole"],
)
def test_small_boxes_are_asked_for_and_the_circle_is_kept(
    operator, server, centre, radius, inside, corner
):
    server.world = [element(n, *at, name=f"Place {n}") for n, at in enumerate([corner, *inside])]
    operator.run(centre, radius)
    assert sorted((p.latitude, p.longitude) for p in operator.places().values()) == sorted(inside)
    (download,) = (operator.folder / "downloads").iterdir()
    assert json.loads(download.read_bytes()) == json.loads(map_answer(*server.world[1:]).body)


@pytest.mark.parametrize(
    ("answer", "cause", "tries"),
    [
        (map_answer(LUNA, SOL, remark=TIMED_OUT), "timed out.*smaller --radius", 1),
        (map_answer(remark=TIMED_OUT), "timed out", 1),
        (map_answer(), "no places to eat or drink within 15 km", 1),
        (map_answer(element(1, 44.48, -73.21)), "Found no places", 1),
        (Sent(status=429), "no free slot.*429.*4 tries", 4),
        (Sent(status=429, headers={"Retry-After": 3600}), "60 minutes", 1),
        (Sent(status=504), "too busy.*504", 4),
        (Sent(NOT_ADMITTED % b"timeout"), "too busy after 4 tries", 4),
        (Sent(NOT_ADMITTED % b"duplicate_query"), "this query too often", 4),
        (Sent(b"<p>runtime error: The dispatcher is turned off.</p>"), "is turned off", 1),
        (Sent(status=400), "refused the query .HTTP 400", 1),
        (Sent(status=406), "HTTP 406", 1),
        (Sent(status=307, headers={"Location": "/elsewhere"}), "HTTP 307", 1),
        (Sent(), "something other than map data", 1),
        (Sent(b'{"error": "no"}'), "something other than map data", 1),
        (Sent(map_answer(LUNA, SOL).body[:-30]), "cut short", 1),
        (replace(map_answer(LUNA), headers={"Content-Length": 9999}), "broke off", 1),
        (Sent(headers={"Content-Length": 1 << 30}), "limit of 200 MB", 1),
    ],
)
def test_a_failure_names_its_cause_and_changes_nothing(operator, server, answer, cause, tries):
    operator.run()
    before, server.answers = operator.files(), [answer]

    with pytest.raises(ForkcastError, match=cause) as failure:
        operator.run(None)

    assert "<" not in str(failure.value)
    assert (operator.files(), len(server.queries)) == (before, 1 + tries)


def test_a_server_that_has_stopped_is_named_with_its_setting(tmp_path):
    with serving() as stopped:
        operator = Operator(tmp_path, stopped)
    with pytest.raises(ForkcastError, match=r"127.0.0.1 cannot be reached.*FORKCAST_OVERPASS_API"):
        operator.run("44.48, -73.21")


def test_googles_terms_come_first_and_only_the_town_is_taken(operator, server):
    seen = []
    operator.network = replace(
        operator.network, announce=lambda line: seen.append((line, list(server.fetched)))
    )
    summary = operator.run(google=True)
    ((terms, fetched_by_then),) = seen
    assert "no licence" in terms and fetched_by_then == []
    assert set(operator.places()) == {"Luna", "Sol"}
    assert "Left out 1 place outside the chosen area" in summary


@pytest.mark.parametrize(
    ("sent", "cause"),
    [
        (Sent(status=404), "HTTP 404.*FORKCAST_GOOGLE_LOCAL_URL"),
        (Sent(), "something other than meta-Vermont"),
        (Sent(VERMONT[:-30]), "cut short"),
        (Sent(VERMONT, headers={"Content-Length": 99999}), "broke off"),
    ],
)
def test_a_failure_at_googles_host_keeps_the_old_map_too(operator, server, sent, cause):
    operator.run()
    before = operator.files()
    server.answers, server.files["meta-Vermont.json.gz"] = [map_answer(SOL, LUNA)], sent
    with pytest.raises(ForkcastError, match=cause):
        operator.run(google=True)
    assert operator.files() == before


def test_states_are_spelt_as_the_host_spells_them(operator, server):
    with pytest.raises(ForkcastError, match="404"):
        operator.run("Washington, DC", google=True)
    assert server.fetched == ["meta-District_of_Columbia.json.gz"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"name": "Ghent", "google": True}, "only the US states"),
        ({"radius": 500}, "to 100 km"),
        ({"name": None, "google": True, "paths": ["ours.csv"]}, "needs a town"),
        ({"name": None, "radius": 5, "paths": ["ours.csv"]}, "needs a centre"),
        ({"paths": ["missing.csv"]}, "Cannot read"),
    ],
)
def test_a_wrong_request_is_refused_before_anything_is_sent(operator, server, options, cause):
    paths = [operator.folder / name for name in options.get("paths", ())]
    with pytest.raises(ForkcastError, match=cause):
        operator.run(**options | {"paths": paths})
    assert server.queries == server.fetched == []


def test_a_members_rating_follows_its_place_when_google_is_added(tmp_path, server):
    def forkcast(*arguments):
        urls = {"FORKCAST_OVERPASS_API": server.overpass_api}
        urls["FORKCAST_GOOGLE_LOCAL_URL"] = server.google_local_url.rstrip("/")
        command = [sys.executable, "-m", "bot.cli", "--data", str(tmp_path), *arguments]
        return subprocess.run(
            command, env=os.environ | urls, capture_output=True, encoding="utf-8", check=True
        )

    forkcast("import", "--town", BURLINGTON, "--radius", "5mi")
    forkcast("chat", "!rate Luna 2")
    added = forkcast("import", "--with", "google-local")
    reply = json.loads(forkcast("chat", "--json", "!ratings").stdout)

    assert radius_of(server.queries[1]) == 8 and "no licence" in added.stderr
    assert "found no place: 0 of 1" in added.stdout
    assert [(place["id"], place["average"]) for place in reply["places"]] == [("near", 4.3)]


@pytest.mark.parametrize(("name", "places"), [("philadelphia-raw", 1074), ("skopje-raw", 67)])
def test_recorded_answers(operator, server, real_data, name, places):
    server.answers = [Sent((real_data / f"overpass/{name}.json").read_bytes())]
    assert f"Kept {places:,} places." in operator.run(name.partition("-")[0], radius=40)


@pytest.mark.parametrize(
    ("name", "cause"), [("timed-out", "timed out"), ("harmless-remark", "no places")]
)
def test_recorded_remarks(operator, server, real_data, name, cause):
    server.answers = [Sent((real_data / f"overpass/{name}.json").read_bytes())]
    with pytest.raises(ForkcastError, match=cause):
        operator.run()
