"""Writes TIFFs of several planes with tifffile."""

import itertools

import numpy as np
import tifffile
from file_cases import *

# Time, slices, channels, rows, columns.
series = np.random.default_rng(1).integers(0, 2**16, (3, 6, 2, 21, 37), dtype="uint16")
volume = series[0, :, 0]
scalars = volume[..., None]
channels = np.moveaxis(series[0], 1, -1)
colors = (series[:, :, 0] >> 8).astype("uint8").transpose(1, 2, 3, 0)
GREY = {"photometric": "minisblack"}


def pages(name, *images, **options):
    """Each image is its samples and its own options."""
    with tifffile.TiffWriter(path(name), **options) as writer:
        for samples, own in images:
            writer.write(samples, **own)
    return name


def described(name, source, old, new):
    path(name).write_bytes(path(source).read_bytes())
    text = tifffile.tiffcomment(path(name))
    assert old in text
    tifffile.tiffcomment(path(name), text.replace(old, new).encode())
    return name


def plain():
    bare = {"metadata": None}
    read(tiff("pages", volume), scalars)
    read(tiff("big-endian tiled pages", volume, byteorder=">", tile=(16, 16), compression="zlib", predictor=True, bigtiff=True), scalars)
    read(tiff("pages of bytes", colors[..., 0]), colors[..., :1])
    read(tiff("RGB pages", colors), colors, raw=False)
    read("RGB pages", colors[..., [2, 0]], bands=[3, 1])
    read(pages("pages stored unalike", *[(plane, {"rowsperstrip": z + 1, "compression": "zlib" if z % 2 else None}) for z, plane in enumerate(volume)]), scalars)
    with_previews = [page for plane in volume for page in ((plane, bare), (plane[:5, :30], {"subfiletype": 1, **bare}))]
    read(pages("pages with thumbnails", *with_previews), scalars, levels=[{"width": 37, "height": 21}])
    refused(pages("pages of two sizes", (volume[0], {}), (volume[1, :9], {})), "2 pages of different sizes or kinds")
    refused(pages("pages of two types", (volume[0], bare), (colors[0], bare)), "2 pages of different sizes or kinds")
    refused(tiff("pages of maps", volume, extratags=[(33550, "d", 3, (10, 10, 0))]), "6 georeferenced pages")
    refused(cut_short("pages"), "truncated or damaged")


def shaped():
    read(tiff("shaped", volume, metadata={}), scalars)
    read(tiff("shaped RGB", colors, metadata={}), colors, raw=False)
    read(tiff("one directory", volume, truncate=True, metadata={}), scalars)
    read(tiff("ZCYX", series[0], metadata={"axes": "ZCYX"}), channels)
    read(tiff("CZYX", series[0].swapaxes(0, 1), metadata={"axes": "CZYX"}), channels)
    read(pages("shaped with a preview", (volume, {}), (colors[0, ::2, ::2], {})), scalars)
    refused(tiff("unnamed axes", series[0], metadata={}), "6 x 2 planes, and does not say which")
    refused(tiff("shaped times", volume, metadata={"axes": "TYX"}), "series of 6 time points")
    for name, options in (("strips", {"rowsperstrip": 8}), ("flat tiles", {"tile": (1, 16, 16)}), ("tiles", {"tile": (4, 16, 16), "compression": "zlib"})):
        read(tiff(f"volumetric {name}", volume, volumetric=True, metadata={}, **options), scalars)
    planar = np.moveaxis(colors, -1, 0)
    read(tiff("volumetric planes", planar, volumetric=True, tile=(4, 16, 16), photometric="rgb", planarconfig="separate", metadata={}), colors, raw=False)


def imagej():
    def write(name, samples, axes, metadata={}, **options):
        return tiff(f"ImageJ {name}", samples, imagej=True, metadata={"axes": axes, **metadata}, **options)

    sizes = {"metadata": {"spacing": 2.5, "unit": "um"}, "resolution": (4, 2)}
    stated = {"spacing": [0.25, 0.5, 2.5], "unit": "µm"}
    read(write("stack", volume, "ZYX"), scalars)
    read(write("hyperstack", series[0], "ZCYX", byteorder=">", **sizes), channels, **stated)
    read("ImageJ hyperstack", channels[..., 1:], bands=[2], **stated)
    read(write("one directory", series[0], "ZCYX", truncate=True, byteorder=">", **sizes), channels, **stated)
    read(write("two units", volume, "ZYX", {"unit": "micron", "zunit": "nm", "spacing": 500}), scalars, spacing=[1, 1, 0.5], unit="µm")
    read(write("no depth", volume, "ZYX", {"spacing": 0}), scalars)
    read(write("channels", series[0, 0], "CYX", **sizes), channels[0])
    read(write("plane", volume[0], "YX", **sizes), scalars[0], raw=False)
    read(write("tinted", colors[..., 0], "ZYX", colormap=np.tile(np.arange(256, dtype="uint16") * 99, (3, 1))), colors[..., :1])
    refused(write("times", series, "TZCYX"), "series of 3 time points. Choose with bands: 1 to 2 are the first")
    read("ImageJ times", np.moveaxis(series[2], 1, -1), bands=[5, 6])
    refused(cut_short("ImageJ one directory"), "lists 12 planes, which are not all in the file")
    refused(described("ImageJ planes lost", "ImageJ hyperstack", "images=12\nchannels=2", "images=18\nchannels=3"), "lists 18 planes, and it has 12")


def ome():
    sizes = {"PhysicalSizeX": 0.2, "PhysicalSizeY": 0.3, "PhysicalSizeZ": 1500, "PhysicalSizeZUnit": "nm"}
    stated = {"spacing": [0.2, 0.3, 1.5], "unit": "µm"}
    for order in itertools.permutations(range(3)):
        axes = "".join("TZC"[axis] for axis in order) + "YX"
        name = tiff(f"OME {axes}", series.transpose(*order, 3, 4), ome=True, metadata={"axes": axes, **sizes}, **GREY)
        read(name, np.moveaxis(series[1], 1, -1), bands=[3, 4], **stated)
    refused(name, "series of 3 time points")
    read(tiff("OME RGB", colors, ome=True, metadata={"axes": "ZYXS"}), colors, raw=False)
    read(tiff("OME channels", series[0, 0], ome=True, metadata={"axes": "CYX", **sizes}), channels[0])

    tiles = {"tile": (16, 16), **GREY}
    label = (colors[0, :9, :9], {"metadata": {"Name": "label"}})
    for axes, samples, wanted in (("ZCYX", series[0], channels), ("CYX", series[0, 0], channels[0])):
        full = (samples, {"subifds": 1, "metadata": {"axes": axes, **sizes}, **tiles})
        name = pages(f"OME {axes} pyramid", full, (samples[..., ::2, ::2], {"subfiletype": 1, **tiles}), label, ome=True)
        is_volume = "Z" in axes
        read(name, wanted, **(stated if is_volume else {}))
        halved = {"spacing": [0.2 * 37 / 19, 0.3 * 21 / 11, 1.5], "unit": "µm"} if is_volume else {}
        read(name, wanted[..., ::2, ::2, :], level=1, **halved)

    stack = (volume, {"metadata": {"axes": "ZYX"}})
    refused(pages("OME positions", stack, stack, ome=True), "2 OME images")
    whole = '<TiffData IFD="0" PlaneCount="6"/>'
    source = pages("OME stack", stack, ome=True)
    entries = [f'<TiffData IFD="{5 - z}" FirstZ="{z}"/>' for z in range(6)]
    read(described("OME backwards", source, whole, "".join(entries)), scalars[::-1])
    refused(described("OME with a gap", source, whole, "".join(entries[:2] + entries[3:])), "OME planes are missing")
    elsewhere = '<TiffData FirstC="1" PlaneCount="6"><UUID FileName="other.tif">urn:uuid:0</UUID></TiffData>'
    two = described("OME of two channels", described("OME by slices", source, "XYCZT", "XYZCT"), 'SizeC="1"', 'SizeC="2"')
    read(described("OME set", two, whole, whole + elsewhere), scalars)
    refused(described("OME with a companion", source, whole, ""), "its axes in another file")


list_cases(plain, shaped, imagej, ome)
