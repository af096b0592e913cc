"""What GDAL and shapely make of GeoJSON files.

    maps.py FOLDER

reads the cases in FOLDER/cases.json, and prints JSON.
"""

import json
import sys
from pathlib import Path

import numpy as np
from osgeo import gdal, osr
from shapely import wkb
from shapely.ops import unary_union

gdal.UseExceptions()
folder = Path(sys.argv[1])


def describe(system, expected):
    if system.IsLocal():
        return system.GetName()
    other = osr.SpatialReference()
    other.SetFromUserInput(expected)
    return bool(system.IsSame(other, ["IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES", "CRITERION=EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS"]))


def judge(case):
    source = gdal.OpenEx(str(folder / case["file"]), gdal.OF_VECTOR)
    layer = source.GetLayer()
    shapes = [wkb.loads(bytes(feature.GetGeometryRef().ExportToWkb())) for feature in layer]
    raster = gdal.GetDriverByName("MEM").Create("", case["width"], case["height"], 1, gdal.GDT_Int32)
    raster.SetGeoTransform(case["transform"])
    raster.SetSpatialRef(layer.GetSpatialRef())
    raster.GetRasterBand(1).Fill(-1)
    gdal.RasterizeLayer(raster, [1], layer, options=["ATTRIBUTE=label"])
    invalid = sum(not each.is_valid or not each.exterior.is_ccw or any(hole.is_ccw for hole in each.interiors) for each in shapes)
    area = sum(each.area for each in shapes)
    to_degrees = osr.SpatialReference()
    to_degrees.SetFromUserInput("OGC:CRS84")
    return {
        "labels": np.frombuffer(raster.ReadRaster(), np.int32).tolist(),
        "invalid": invalid,
        "overlap": 0 if invalid else area / unary_union(shapes).area - 1,
        "system": describe(layer.GetSpatialRef(), case["system"]),
        "fields": {field.name: field.GetTypeName() for field in layer.schema},
        "corner": osr.CoordinateTransformation(layer.GetSpatialRef(), to_degrees).TransformPoint(*case["transform"][::3])[:2] if case.get("locate") else None,
    }


print(json.dumps([judge(case) for case in json.loads((folder / "cases.json").read_text())]))
