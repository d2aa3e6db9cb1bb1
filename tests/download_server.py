"""A loopback stand-in for Overpass and for Google Local's host."""

import json
import re
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs

WEB_PAGE = b"<!DOCTYPE html><html><body><p>Error</p></body></html>"
NOT_ADMITTED = (
    b"<html><body><p><strong>Error</strong>: runtime error: open64: 0 Success /osm3s_osm_base "
    b"Dispatcher_Client::request_read_and_idx::%s </p></body></html>"
)


@dataclass
class Sent:
    body: bytes = WEB_PAGE
    status: int = 200
    headers: dict = field(default_factory=dict)
    """A Content-Length longer than the body makes the connection break off. None sends none."""


def element(number, latitude, longitude, **tags):
    position = {"lat": latitude, "lon": longitude}
    return {"type": "node", "id": number, **position, "tags": {"amenity": "restaurant"} | tags}


def way(number, *corners, **tags):
    geometry = [{"lat": latitude, "lon": longitude} for latitude, longitude in corners]
    return {"type": "way", "id": number, "geometry": geometry, "tags": tags}


def map_answer(*elements, **members):
    stamp = {"timestamp_osm_base": "2026-03-04T05:06:07Z"}
    return Sent(json.dumps({"osm3s": stamp, "elements": elements, **members}).encode())


def boxes_of(query):
    """Each (south, west, north, east) that a query searches."""
    found = re.findall(r"(?:\[bbox:|\]\()([-\d.,]+)[])]", query)
    return [tuple(map(float, box.split(","))) for box in dict.fromkeys(found)]


def is_in(boxes, latitude, longitude):
    return any(s <= latitude <= n and w <= longitude <= e for s, w, n, e in boxes)


class DownloadServer:
    """Each query takes the next of `answers`, and the last is repeated. `files` are by name.

    The query for roads and water takes `lines`.
    If it has a `world` of nodes, it answers with those in the query's boxes instead.
    """

    def __init__(self, origin):
        self.answers, self.files = [map_answer()], {}
        self.lines, self.line_queries = map_answer(), []
        self.world, self.free_memory_mb = [], 512
        self.queries, self.fetched, self.agents = [], [], []
        self.overpass_api = f"{origin}/api/interpreter"
        self.google_local_url = f"{origin}/googlelocal/"

    def answer(self, query):
        if self.queries.count(query) > 3:
            return Sent(NOT_ADMITTED % b"duplicate_query")
        declared = re.search(r"\[maxsize:(\d+)\]", query)
        if (int(declared[1]) >> 20 if declared else 512) > self.free_memory_mb:
            return Sent(status=504)
        if not self.world:
            return self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        boxes = boxes_of(query)
        if not boxes or any((n - s) * abs(e - w) >= 1 for s, w, n, e in boxes):
            return map_answer(remark="runtime error: Query timed out")  # It searched the planet.
        return map_answer(*(node for node in self.world if is_in(boxes, node["lat"], node["lon"])))


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        state, agent = self.server.state, self.headers.get("User-Agent", "")
        form = parse_qs(self.rfile.read(int(self.headers["Content-Length"])).decode())
        if form["data"][0].endswith("out geom;"):
            state.line_queries += form["data"]
            return self._send(state.lines)
        state.queries += form["data"]
        state.agents.append(agent)
        if not agent.startswith("Forkcast/"):
            return self._send(Sent(status=406))
        return self._send(state.answer(form["data"][0]))

    def do_GET(self):
        name = self.path.removeprefix("/googlelocal/")
        self.server.state.fetched.append(name)
        self._send(self.server.state.files.get(name, Sent(status=404)))

    def _send(self, sent):
        self.send_response(sent.status)
        for name, value in ({"Content-Length": len(sent.body)} | sent.headers).items():
            if value is not None:
                self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(sent.body)

    def log_message(self, *_):
        pass


@contextmanager
def serving(port=0, tls=None):
    """With `tls`, a server's SSL context, it speaks HTTPS."""
    with ThreadingHTTPServer(("127.0.0.1", port), _Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        server.state = DownloadServer(
            f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        )
        thread = threading.Thread(target=server.serve_forever, args=(0.01,))
        thread.start()
        try:
            yield server.state
        finally:
            server.shutdown()
            thread.join()
