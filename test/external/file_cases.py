"""What the scripts that write test files share. Each lists its files as JSON, with the samples and mask that they should give."""

import json
import struct
import sys
import warnings
from pathlib import Path

import numpy as np
import rasterio
import tifffile
from PIL import Image

warnings.simplefilter("ignore")
folder = Path(sys.argv[2])
rgb = np.array(Image.open(sys.argv[1]))[100:175, 200:301]
height, width, _ = rgb.shape
grey = rgb[..., 1:2]
ramp = np.broadcast_to(np.linspace(64, 255, width).astype("uint8")[:, None], grey.shape)
rgba = np.dstack([rgb, ramp])
five = np.dstack([rgb, 255 - rgb[..., :2]])
disc = np.hypot(*np.ogrid[-30 : height - 30, -40 : width - 40]) > 20
MAP = {"crs": "EPSG:32633", "transform": rasterio.Affine(10, 0, 5e5, 0, -10, 4e6)}
TILES = {"tiled": True, "blockxsize": 32, "blockysize": 16}
cases = []


def path(name):
    return folder / (name if ".nii" in name else f"{name}.tif")


def add_case(name, bands, level, **fields):
    options = {option: value for option, value in (("bands", bands), ("level", level)) if value}
    cases.append({"name": name, "file": path(name).name, "options": options, **fields})


def read(name, samples=None, mask=None, alpha=False, raw=True, nodata=None, error=0, bands=None, level=None, **more):
    """The default samples are GDAL's. A volume's have four axes. `error` bounds the mean difference."""
    if samples is None:
        with rasterio.open(path(name), **({"overview_level": level - 1} if level else {})) as source:
            samples = source.read(bands).transpose(1, 2, 0)
    index = len(cases)
    samples.astype("<f8").tofile(folder / f"{index}.samples")
    if mask is not None:
        mask.astype("uint8").tofile(folder / f"{index}.mask")
    tags = dict(zip(("channels", "width", "height", "depth"), samples.shape[::-1]), alpha=alpha, colorSpace="raw" if raw else None, nodata=nodata)
    add_case(name, bands, level, index=index, tags=tags, masked=mask is not None, error=error, more=more)


def refused(name, message, bands=None, level=None):
    add_case(name, bands, level, refusal=message)


def gdal(name, samples, edit=None, **options):
    size = dict(zip(("height", "width", "count"), samples.shape))
    with rasterio.Env(GDAL_TIFF_INTERNAL_MASK=True):
        with rasterio.open(path(name), "w", "GTiff", dtype=samples.dtype, **size, **{"blockysize": 16, **MAP, **options}) as target:
            if edit:
                edit(target)
            target.write(samples.transpose(2, 0, 1))
    return name


def tiff(name, samples, **options):
    tifffile.imwrite(path(name), samples.squeeze(), **{"metadata": None, **options})
    return name


def pillow(name, image, **options):
    image.save(path(name), **options)
    return name


def altered(name, source, change):
    """`change` takes the bytes of a little-endian TIFF and its first page, and alters the bytes."""
    content = bytearray(path(source).read_bytes())
    with tifffile.TiffFile(path(source)) as opened:
        change(content, opened.pages[0])
    path(name).write_bytes(content)
    return name


def retagged(name, source, **values):
    def change(content, page):
        for tag, value in values.items():
            struct.pack_into("<HII", content, page.tags[tag].offset + 2, 3 if value < 2**16 else 4, 1, value)

    return altered(name, source, change)


def spread(dtype, samples=five):
    if dtype.startswith("float"):
        return ((samples - 100.0) / 7).astype(dtype)
    limits = np.iinfo(dtype)
    low, high = max(limits.min, -(2**50)), min(limits.max, 2**50)
    return (low + samples.astype("int64") * ((high - low) // 255)).astype(dtype)


def cut_short(name):
    """A copy of the first six tenths."""
    content = path(name).read_bytes()
    path(f"cut {name}").write_bytes(content[: len(content) * 6 // 10])
    return f"cut {name}"


def list_cases(*writers):
    for write in writers:
        write()
    print(json.dumps(cases))
