"""Invented files in the shapes that people import."""

import gzip
import io
import json
import tarfile
import zipfile
from html import escape


def business(business_id, name=None, **fields):
    return {
        "business_id": business_id,
        "name": name or f"Place {business_id}",
        "city": "Alder Falls",
        "state": "ZZ",
        "categories": "Restaurants, Thai",
    } | fields


def review(user_id, business_id, stars=4, **fields):
    return {"user_id": user_id, "business_id": business_id, "stars": stars} | fields


def feature(number, latitude, longitude, **tags):
    return {
        "type": "Feature",
        "id": f"node/{number}",
        "properties": {"amenity": "restaurant"} | tags,
        "geometry": {"type": "Point", "coordinates": [longitude, latitude]},
    }


def google_business(gmap_id, name, latitude=44.48, longitude=-73.21, **fields):
    return {
        "name": name,
        "address": f"{name}, 12 Elm St, Alder Falls, ZZ 00311",
        "gmap_id": gmap_id,
        "latitude": latitude,
        "longitude": longitude,
        "category": ["Thai restaurant"],
        "avg_rating": 4.3,
        "num_of_reviews": 58,
    } | fields


def google_review(user_id, gmap_id, rating=4, **fields):
    named = {"user_id": user_id, "name": "Quillon Vandersnoot", "time": 1_600_000_000_000}
    return named | {"rating": rating, "text": None, "gmap_id": gmap_id} | fields


def lines(*records):
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def geojson(*features, **members):
    return json.dumps({"type": "FeatureCollection", **members, "features": features}).encode()


def tar_of(files, compress=True):
    content = io.BytesIO()
    with tarfile.open(fileobj=content, mode="w") as archive:
        for name, data in files.items():
            info = tarfile.TarInfo(name)
            info.size = len(data)
            archive.addfile(info, io.BytesIO(data))
    return gzip.compress(content.getvalue()) if compress else content.getvalue()


def zip_of(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


def xlsx_of(sheets, last=None):
    """An Excel workbook of rows by sheet name. `last` is a far cell, such as "ZZ900", to fill."""
    main = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
    links = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"

    def cell(value):
        if isinstance(value, str):
            return f'<c t="inlineStr"><is><t>{escape(value)}</t></is></c>'
        return f"<c><v>{value}</v></c>"

    files, listed, linked = {}, "", ""
    for n, (name, rows) in enumerate(sheets.items(), 1):
        data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        data += f'<row><c r="{last}"><v>1</v></c></row>' if last else ""
        sheet = f'<worksheet xmlns="{main}"><sheetData>{data}</sheetData></worksheet>'
        files[f"xl/worksheets/{n}.xml"] = sheet
        listed += f'<sheet name="{name}" sheetId="{n}" r:id="r{n}"/>'
        linked += f'<Relationship Id="r{n}" Type="{links}/worksheet" Target="worksheets/{n}.xml"/>'
    book = f'<workbook xmlns="{main}" xmlns:r="{links}"><sheets>{listed}</sheets></workbook>'
    root = f'<Relationship Id="r" Type="{links}/officeDocument" Target="xl/workbook.xml"/>'
    return zip_of(
        files
        | {
            "xl/workbook.xml": book,
            "xl/_rels/workbook.xml.rels": f"<Relationships>{linked}</Relationships>",
            "_rels/.rels": f"<Relationships>{root}</Relationships>",
        }
    )


def ods_of(rows):
    """An OpenDocument workbook of one sheet."""

    def cell(value):
        kind = '"string"' if isinstance(value, str) else f'"float" office:value="{value}"'
        text = f"<text:p>{escape(str(value))}</text:p>"
        return f"<table:table-cell office:value-type={kind}>{text}</table:table-cell>"

    data = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows)
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr("content.xml", f'<table:table table:name="a">{data}</table:table>')
    return content.getvalue()


class Imported:
    """Files written to a folder and put through the real importer."""

    def __init__(self, folder, files, columns=(), scale="", **selection):
        from engine.core.selection import Selection
        from engine.importing.build import build_catalogue
        from engine.sources.tables.options import parse_options
        from engine.store.catalogue import read_dataset, read_info

        for name, content in files.items():
            path = folder / "in" / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content.encode() if isinstance(content, str) else content)
        self.path = folder / "catalogue.db"
        tables = parse_options(columns, scale)
        self.summary = build_catalogue(
            [folder / "in"], self.path, Selection(**selection), tables=tables
        )
        self.report = "\n".join(self.summary.lines())
        self.info = read_info(self.path)
        self.data = read_dataset(self.path)
        self.places = {place.id: place for place in self.data.catalogue.places}
        self.named = {place.name: place for place in self.places.values()}

    @property
    def ratings(self):
        """(user id, place id, stars), in the order stored."""
        ratings, ids = self.data.ratings, list(self.places)
        return [
            (self.data.reviewers[reviewer], ids[place], stars)
            for reviewer, place, stars in zip(
                ratings.reviewer, ratings.place, ratings.stars.tolist(), strict=True
            )
        ]

    @property
    def friends(self):
        return [tuple(self.data.reviewers[row] for row in pair) for pair in self.data.friends]
