"""LAS and LAZ, as survey scanners write them."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from motion_synth_ros.scene.cloud import Cloud, cloud_of, useful_fields
from motion_synth_ros.scene.limits import check_count
from motion_synth_ros.scene.readers.opening import check_whole, reading

_LINEAR_UNITS_KEY = 3076  # GeoTIFF's ProjLinearUnitsGeoKey
_FEET = {9002: 0.3048, 9003: 1200 / 3937}  # by EPSG code: the foot, and the US survey foot


def read_las(path: Path) -> Cloud:
    """Read the points with their scale and offset. An extra field of labels wins over the class."""
    import laspy

    with reading(path, "LAS or LAZ file"), laspy.open(path) as file:
        header = file.header
        check_count(header.point_count, path)
        if not header.are_points_compressed:
            size = path.stat().st_size - header.offset_to_point_data
            check_whole(path, max(size, 0) // header.point_format.size, header.point_count)
        records = file.read()
        # X, Y and Z are the stored integers; x, y and z are the coordinates.
        names = ["x", "y", "z", *list(header.point_format.dimension_names)[3:]]
        cloud = cloud_of({name: np.asarray(records[name]) for name in useful_fields(names)})
        has_colours = cloud.colours is not None and cloud.colours.any()
        return replace(cloud, colours=cloud.colours if has_colours else None, unit=_unit(header))


def _unit(header: Any) -> float | None:
    """Return the metres in a unit of the file's projection, if it names one."""
    for record in [*header.vlrs, *(header.evlrs or ())]:
        for key in getattr(record, "geo_keys", ()):
            if key.id == _LINEAR_UNITS_KEY:
                return _FEET.get(key.value_offset)
        wkt = getattr(record, "string", "")
        if "PROJ" in wkt and (units := re.findall(r'(?:\b|LENGTH)UNIT\["[^"]*",\s*([\d.]+)', wkt)):
            return float(units[-1])
    return None
