import subprocess
import sys

from engine.sources.registry import SOURCES


def test_only_the_research_data_sets_restrict_showing_their_data():
    assert [name for name, source in SOURCES.items() if source.restricted] == ["google", "yelp"]


def test_importing_the_registry_loads_no_reader():
    code = "import sys, engine.sources.registry; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"numpy", *(source.reader for source in SOURCES.values())}.isdisjoint(loaded)
