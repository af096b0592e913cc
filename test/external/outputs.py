"""Makes georeferenced scenes and volumes, and says how GDAL, nibabel and tifffile read the command's outputs.

Usage: outputs.py make FOLDER, or outputs.py map|nifti|stack|shape INPUT STEM. Each reading prints one JSON object.
"""

import json
import sys
from pathlib import Path

import nibabel
import numpy as np
import tifffile
from osgeo import gdal, ogr, osr

gdal.UseExceptions()
NORTH_UP = (500010.5, 30, 0, 4100020.25, 0, -30)
LAMBERT = "+proj=lcc +lat_0=45 +lon_0=7 +lat_1=43 +lat_2=48 +x_0=1000 +y_0=2000 +ellps=GRS80 +units=m"
MAPS = {
    "utm": (NORTH_UP, "EPSG:32633", "Area"),
    "point": (NORTH_UP, "EPSG:32633", "Point"),
    "rotated": ((500000, 8.7, 4.9, 4100000, 5.1, -8.6), "EPSG:32633", "Area"),
    "rotated point": ((500000, 8.7, 4.9, 4100000, 5.1, -8.6), "EPSG:32633", "Point"),
    "south up": ((500000, 10, 0, 4100000, 0, 10), "EPSG:3857", "Area"),
    "degrees": ((11.25, 1 / 3600, 0, 47.5, 0, -1 / 3600), "EPSG:4326", "Area"),
    "no code": (NORTH_UP, LAMBERT, "Area"),
}


def blobs(*shape):
    axes = np.indices(shape)
    waves = sum(np.sin(axis / (3 + number)) for number, axis in enumerate(axes))
    return 1000 + 200 * waves + np.random.default_rng(1).normal(0, 20, shape)


def make_scene(path):
    bands = blobs(4, 60, 90).astype(np.int16)
    bands[:, :12, :20] = bands[:, 30:32, 40:43] = -9999
    scene = gdal.GetDriverByName("GTiff").Create(str(path), 90, 60, 4, gdal.GDT_Int16)
    for index, band in enumerate(bands):
        scene.GetRasterBand(index + 1).WriteArray(band)
        scene.GetRasterBand(index + 1).SetNoDataValue(-9999)
    return scene


def system(text):
    found = osr.SpatialReference()
    found.SetFromUserInput(text)
    return found


def make(folder):
    for name, (transform, crs, raster_type) in MAPS.items():
        scene = make_scene(folder / f"{name}.tif")
        scene.SetMetadataItem("AREA_OR_POINT", raster_type)
        scene.SetGeoTransform(transform)
        scene.SetSpatialRef(system(crs))
    gdal.Translate(str(folder / "next zone.tif"), str(folder / "utm.tif"), outputSRS="EPSG:32634")
    make_scene(folder / "no system.tif").SetGeoTransform(NORTH_UP)
    scene = make_scene(folder / "points.tif")
    corners = [(0, 0), (90, 0), (0, 60), (90, 60)]
    scene.SetGCPs([gdal.GCP(11 + x / 900, 47 - y / (700 + x), 0, x, y) for x, y in corners], system("EPSG:4326"))
    scene = None

    voxels = blobs(30, 24, 10).astype(np.float32)
    oblique = np.array([[-0.8, 0.6, 0, 90], [0.6, 0.8, 0, -126], [0, 0, 3, -72], [0, 0, 0, 1]])
    volume = nibabel.Nifti1Image(voxels, None)
    volume.set_qform(np.diag([-1, 1, 3, 1]), 1)
    volume.set_sform(oblique, 4)
    volume.header.set_xyzt_units("mm")
    volume.to_filename(folder / "head.nii.gz")
    nibabel.Nifti1Image(voxels[..., 0], oblique).to_filename(folder / "flat.nii")
    nibabel.Nifti1Image(voxels[..., :1], oblique).to_filename(folder / "slice.nii")
    inside = np.zeros(voxels.shape, np.int16)
    inside[4:20, 3:, 2:9] = 7
    nibabel.Nifti1Image(inside, oblique).to_filename(folder / "inside.nii")
    nibabel.Nifti1Image(inside, oblique @ np.diag([-1, 1, 1, 1])).to_filename(folder / "mirrored.nii")
    metadata = {"axes": "ZYX", "spacing": 2.0, "unit": "um"}
    tifffile.imwrite(folder / "cells.tif", voxels.T.astype(np.uint16), imagej=True, resolution=(4, 2), metadata=metadata)
    return list(MAPS)


def same_system(one, other):
    if not one or not other:
        return one is other
    return bool(one.IsSame(other, ["IGNORE_DATA_AXIS_TO_SRS_AXIS_MAPPING=YES", "CRITERION=EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS"]))


def read_polygons(path, scene, labels):
    source = ogr.Open(path)
    layer = source.GetLayer()
    burnt = gdal.GetDriverByName("MEM").Create("", scene.RasterXSize, scene.RasterYSize, 1, gdal.GDT_Int32)
    burnt.SetGeoTransform(scene.GetGeoTransform())
    burnt.SetSpatialRef(layer.GetSpatialRef())
    burnt.GetRasterBand(1).Fill(-1)
    gdal.RasterizeLayer(burnt, [1], layer, options=["ATTRIBUTE=label"])
    bands = scene.ReadAsArray()
    whole = ogr.Geometry(ogr.wkbMultiPolygon)
    wrong = 0
    layer.ResetReading()
    for feature in layer:
        shape = feature.GetGeometryRef()
        whole.AddGeometry(shape)
        means = [feature[f"mean_{band + 1}"] for band in range(len(bands))]
        wrong += not (
            shape.IsValid()
            and np.isclose(feature["area"], shape.GetArea(), rtol=1e-6, atol=0)
            and np.allclose(means, bands[:, labels == feature["label"]].mean(axis=1))
        )
    return {
        "count": layer.GetFeatureCount(),
        "sameCrs": same_system(layer.GetSpatialRef(), scene.GetSpatialRef()),
        "sameExtent": layer.GetExtent() == whole.GetEnvelope(),
        "wrongPixels": int((burnt.ReadAsArray() != labels).sum()),
        "wrongFeatures": wrong,
    }


def control_points(raster):
    return [(point.GCPPixel, point.GCPLine, point.GCPX, point.GCPY) for point in raster.GetGCPs()]


def read_map(path, stem):
    scene, raster = gdal.Open(path), gdal.Open(f"{stem}.labels.tif")
    labels = np.load(f"{stem}.labels.npy")
    found = {
        "tif": {
            "sameLabels": np.array_equal(raster.ReadAsArray(), labels),
            "samePlace": np.allclose(raster.GetGeoTransform(), scene.GetGeoTransform(), rtol=1e-14, atol=0)
            and control_points(raster) == control_points(scene),
            "sameCrs": same_system(*(each.GetSpatialRef() or each.GetGCPSpatialRef() for each in (raster, scene))),
            "masked": int((raster.GetRasterBand(1).GetMaskBand().ReadAsArray() == 0).sum()),
        }
    }
    for kind in ("geojson", "fgb"):
        if Path(f"{stem}.{kind}").exists():
            found[kind] = read_polygons(f"{stem}.{kind}", scene, labels)
    return found


def read_volume(stem):
    labels = np.load(f"{stem}.labels.npy")
    volume = nibabel.load(f"{stem}.labels.nii.gz")
    with tifffile.TiffFile(f"{stem}.labels.tif") as stack:
        resolutions = [stack.pages[0].tags[name].value for name in ("XResolution", "YResolution")]
        return volume, {
            "sameLabels": [np.array_equal(each, labels) for each in (np.asanyarray(volume.dataobj).T, stack.asarray())],
            "shape": labels.shape,
            "inside": [[int(axis.min()), int(axis.max()) + 1] for axis in np.nonzero(labels.T >= 0)],
            "nii": [*map(float, volume.header.get_zooms()), volume.header.get_xyzt_units()[0]],
            "tif": [*(size / pixels for pixels, size in resolutions), *map(stack.imagej_metadata.get, ("spacing", "unit"))],
        }


def read_nifti(path, stem):
    volume, found = read_volume(stem)
    forms = [[*each.get_qform(coded=True), *each.get_sform(coded=True)] for each in (volume, nibabel.load(path))]
    return {**found, "sameForms": all(map(np.array_equal, *forms))}


def read_stack(_path, stem):
    volume, found = read_volume(stem)
    return {**found, "diagonal": np.diag(volume.affine).tolist()}


def read_shape(_path, stem):
    return nibabel.load(f"{stem}.labels.nii.gz").shape


task, *names = sys.argv[1:]
readers = {"map": read_map, "nifti": read_nifti, "stack": read_stack, "shape": read_shape}
print(json.dumps(make(Path(names[0])) if task == "make" else readers[task](*names)))
