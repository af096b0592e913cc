"""Writes georeferenced files, and lists where GDAL puts each. Given WKT for each on stdin, it tells how GDAL understands that."""

import json
import re
import sys

import numpy as np
import rasterio
import rasterio.shutil
from file_cases import *
from PIL import Image
from rasterio.control import GroundControlPoint
from rasterio.crs import CRS
from rasterio.warp import transform as reproject

CONIC = "+lat_0=23 +lon_0=-96 +lat_1=29.5 +lat_2=45.5 +x_0=1000 +y_0=-2000"
CENTRED = "+lat_0=46 +lon_0=7 +x_0=1000 +y_0=-2000"
SYSTEMS = [
    *(f"+proj={method} {CONIC} +datum=WGS84" for method in ("aea", "lcc", "eqdc")),
    *(f"+proj={method} {CENTRED} +ellps=GRS80" for method in ("laea", "aeqd", "cass", "gnom", "ortho", "poly")),
    *(f"+proj={method} {CENTRED} +k=0.99 +ellps=bessel" for method in ("tmerc", "stere", "sterea")),
    *(f"+proj={method} +lon_0=7 +R=6371007.181" for method in ("sinu", "robin", "mill", "vandg", "moll")),
    *(f"+proj={method} +lat_ts=30 +lon_0=7 +datum=WGS84" for method in ("merc", "eqc", "cea")),
    *(f"+proj=omerc +lat_0=46 +lonc=7 +alpha=30 +gamma=20 +k=0.99 +ellps=GRS80 {form}" for form in ("", "+no_uoff")),
    f"+proj=lcc {CONIC} +datum=NAD83 +units=us-ft",
    f"+proj=tmerc {CENTRED} +datum=WGS84 +to_meter=0.7",
    f"+proj=tmerc {CENTRED} +ellps=bessel +towgs84=598.1,73.7,418.2,0.202,0.045,-2.455,6.7",
    f"+proj=tmerc {CENTRED} +ellps=clrk80ign +pm=paris",
    "+proj=lcc +lat_0=40 +lat_1=40 +k_0=0.99 +lon_0=-97 +datum=NAD27",
    "+proj=merc +k=0.98 +lon_0=5 +datum=WGS84",
    "+proj=stere +lat_0=-90 +lat_ts=-70 +lon_0=10 +datum=WGS84",
    "+proj=stere +lat_0=90 +k=0.99 +lon_0=10 +datum=WGS84",
    "+proj=utm +zone=33 +south +ellps=intl",
    "+proj=longlat +ellps=intl +towgs84=-87,-98,-121",
]
# Again, on a datum that the file gives only by its code. Orthographic and oblique Mercator systems lose its shift.
ED50 = CRS.from_epsg(4230).to_wkt()
SYSTEMS += [re.sub(r"GEOGCS.*(?=,PROJECTION)", ED50, CRS.from_string(system).to_wkt()) for system in SYSTEMS[:20] if "ortho" not in system]
ROTATED = rasterio.Affine(8, 6, 5e5, 3, -4, 4e6)


def placed(name, level=0, file=None, **more):
    with rasterio.open(file or path(name), **({"overview_level": level - 1} if level else {})) as source:
        cases.append({"name": name, "file": str(file or path(name)), "level": level, "transform": source.transform.to_gdal(), **more})


def keys(*pairs):
    directory = [1, 1, 0, len(pairs), *(number for key, value in pairs for number in (key, 0, 1, value))]
    return (34735, "H", len(directory), directory)


def transforms():
    point = lambda target: target.update_tags(AREA_OR_POINT="Point")
    for name, transform in (("north-up", MAP["transform"]), ("rotated", ROTATED), ("south-up", rasterio.Affine(10, 0, 5e5, 0, 10, 4e6))):
        placed(gdal(name, rgb, transform=transform, endianness="big"), epsg=32633)
        placed(gdal(f"{name} points", rgb, point, transform=transform), epsg=32633)
    placed(gdal("degrees", rgb, crs="EPSG:4326", transform=rasterio.Affine(1e-3, 0, 13, 0, -1e-3, 52)), epsg=4326)
    placed(gdal("with heights", rgb, crs="EPSG:32633+5773"), epsg=32633)
    placed(gdal("no system", rgb, crs=None))
    utm = keys((1024, 1), (3072, 32633))
    tied = (33922, "d", 6, (20, 30, 0, 5e5, 4e6, 0))
    placed(tiff("tied inside", rgb, extratags=[tied, (33550, "d", 3, (10, 20, 0)), utm]), epsg=32633)
    placed(tiff("negative scale", rgb, extratags=[tied, (33550, "d", 3, (10, -20, 0)), utm]), epsg=32633)
    placed(tiff("turned", rgb, extratags=[tied, (33550, "d", 3, (10, 20, 0)), utm, (274, "H", 1, 6)]), epsg=32633)
    grads = keys((1024, 2), (2048, 32767), (2054, 9105), (2056, 7030))
    placed(tiff("grads", rgb, extratags=[tied, (33550, "d", 3, (10, 20, 0)), grads]), isUnnamed=True)
    with rasterio.open(path("rotated points"), "r+") as target:
        target.build_overviews([2, 4])
    for level in (1, 2):
        placed("rotated points", level, epsg=32633)


def control_points():
    points = [GroundControlPoint(row, column, 5e5 + 9 * column + row**2, 4e6 - row, 0) for row in (0, 70) for column in (0, 100)]
    gdal("control points", rgb, transform=None, gcps=points)
    cases.append({"name": "control points", "file": str(path("control points")), "tiePoints": [n for p in points for n in (p.col, p.row, 0, p.x, p.y, 0)]})


def sidecars():
    def beside(name, suffix, text):
        path(name).with_suffix(suffix).write_text(text)

    world = "8\n3\n6\n-4\n500007\n3999999.5\n"
    beside(tiff("world", rgb), ".TFW", world)
    placed("world")
    beside(tiff("world and keys", rgb, extratags=[keys((1024, 1), (3072, 32633))]), ".wld", world)
    placed("world and keys", epsg=32633)
    beside(gdal("own before world", rgb), ".tfw", world)
    placed("own before world", epsg=32633)
    beside(tiff("world and prj", rgb), ".tifw", world.replace(".", ","))
    beside("world and prj", ".prj", CRS.from_epsg(25832).to_wkt())
    placed("world and prj", epsg=25832)
    rasterio.shutil.copy(path("rotated"), folder / "auxiliary.png", driver="PNG")
    placed("auxiliary", file=folder / "auxiliary.png", epsg=32633)
    overrides = f"<PAMDataset><SRS>{CRS.from_epsg(4326).to_wkt()}</SRS><GeoTransform>1, 2, 0, 3, 0, -4</GeoTransform></PAMDataset>"
    beside(gdal("auxiliary before own", rgb), ".tif.aux.xml", overrides)
    placed("auxiliary before own", epsg=4326)
    # Read upright: its first row is the stored first column, from the bottom up.
    exif = Image.Exif()
    exif[274] = 6
    Image.fromarray(rgb).save(folder / "turned.jpg", exif=exif)
    beside("turned", ".jgw", world)
    placed("turned photo", file=folder / "turned.jpg", transform=(ROTATED * rasterio.Affine(0, 1, 0, -1, 0, height)).to_gdal())


def systems():
    for index, system in enumerate(SYSTEMS):
        gdal(f"system {index}", grey, crs=CRS.from_user_input(system))
        cases.append({"name": f"{index} {system[:80]}", "file": str(path(f"system {index}")), "isUserDefined": True})


def places(crs):
    """Longitudes, then latitudes."""
    xs, ys = ([9, 20], [50, 45]) if crs.is_geographic else ([3e5, -1e5], [2e5, 4e5])
    return np.ravel(reproject(crs, "EPSG:4326", xs, ys)).tolist()


if sys.argv[3:] == ["compare"]:
    print(json.dumps([[places(CRS.from_wkt(wkt)), places(rasterio.open(file).crs)] for file, wkt in json.load(sys.stdin)]))
else:
    list_cases(transforms, control_points, sidecars, systems)
