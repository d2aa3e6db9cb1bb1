import gzip
import subprocess
import sys

import pytest

from engine.core.errors import ForkcastError
from engine.importing.build import build_catalogue
from engine.sources.personal_file import read_personal
from tests.source_files import Imported, business, lines, tar_of, zip_of

KML = b"""<?xml version="1.0"?>
<kml xmlns="http://www.opengis.net/kml/2.2"><Placemark>
<name>
Luna
</name></Placemark></kml>"""
WITHOUT_ISAL = "import sys; sys.modules['isal'] = None; from bot.cli import main; main()"


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("map.kml", KML),
        ("map.xml", KML.decode().encode("utf-16")),
        ("map.kmz", zip_of({"images/pin.png": b"", "lunch.kml": KML})),
        ("map.zip", zip_of({"doc.kml": KML})),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_kml_is_refused_by_its_name_with_what_to_save_instead(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(ForkcastError, match=rf"{name} is a map in KML.*CSV"):
        build_catalogue([tmp_path / name], tmp_path / "catalogue.db")
    with pytest.raises(ForkcastError, match=rf"{name} is a map in KML.*CSV"):
        read_personal(name, content)


def test_the_csv_of_my_maps_is_read_and_its_kml_beside_it_is_a_stray(tmp_path):
    files = {"map.csv": 'WKT,name,description\n"POINT (-88.2 40.1)",Luna,\n', "map.kml": KML}
    imported = Imported(tmp_path, files)
    assert [(p.name, p.latitude) for p in imported.places.values()] == [("Luna", 40.1)]
    assert "nothing to import: map.kml" in imported.report


def test_gzip_is_read_where_isal_cannot_be_installed(tmp_path):
    def run(content):
        (tmp_path / "places.gz").write_bytes(content)
        command = [sys.executable, "-c", WITHOUT_ISAL, "--data", tmp_path / "data", "import"]
        done = subprocess.run([*command, tmp_path / "places.gz"], capture_output=True)
        return (done.stdout + done.stderr).decode()

    places = lines(*(business(f"b{n}") for n in range(2000)))
    assert "Kept 2,000 places" in run(tar_of({"business.json": places}))
    assert "cut short or damaged" in run(gzip.compress(places)[:-30])
