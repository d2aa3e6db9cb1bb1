"""The position of a point, a line or an outline."""

from typing import Any

from engine.sources.cells.values import position


def centre(*shapes: Any) -> tuple[float | None, float | None]:
    """The middle of the box around the first of the shapes that has any points."""
    points = next(filter(None, map(_points, shapes)), None)
    if not points:
        return None, None
    across, up = zip(*points, strict=True)
    try:
        return position(
            round((min(up) + max(up)) / 2, 7), round((min(across) + max(across)) / 2, 7)
        )
    except ValueError:
        raise ValueError("its position is not in degrees; export in WGS 84 (EPSG:4326)") from None


def _points(shape: Any) -> list[tuple[float, float]]:
    """Every (longitude, latitude) in a geometry of GeoJSON, Overpass or ArcGIS."""
    if isinstance(shape, dict):
        if "lat" in shape:
            return [(float(shape["lon"]), float(shape["lat"]))]
        if "minlat" in shape:
            return [(shape["minlon"], shape["minlat"]), (shape["maxlon"], shape["maxlat"])]
        if "x" in shape:
            return [(float(shape["x"]), float(shape["y"]))]
        return _points(shape.get("coordinates") or shape.get("geometries") or shape.get("rings"))
    if not isinstance(shape, list) or not shape:
        return []
    if isinstance(shape[0], int | float | str):
        return [(float(shape[0]), float(shape[1]))]
    return [point for part in shape for point in _points(part)]
