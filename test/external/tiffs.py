"""Writes TIFFs of one image from a photo."""

import struct

import numpy as np
import rasterio.shutil
from file_cases import *
from PIL import Image, ImageCms
from rasterio.enums import ColorInterp
from skimage.color import rgb2lab


def sample_types():
    for dtype in "uint8 uint16 int16 uint32 int32 uint64 float32 float64".split():
        for order in ("little", "big"):
            for predictor in (1, 2, 3) if dtype.startswith("float") else (1, 2):
                name = gdal(f"{dtype} {order}-endian predictor {predictor}", spread(dtype), compress="deflate", predictor=predictor, endianness=order)
                read(name)
    read(tiff("int64", spread("int64", grey)), spread("int64", grey))
    read(tiff("int8", spread("int8", grey)), spread("int8", grey))
    read(tiff("float16", spread("float16", grey), byteorder=">"), spread("float16", grey))
    for bits in (10, 12, 17, 31):
        samples = (five.astype("uint64") * (2**bits - 1) // 255).astype("uint16" if bits < 16 else "uint32")
        read(gdal(f"{bits}-bit", samples, nbits=bits, compress="lzw"), samples)
    read(gdal("12-bit planar tiles", five.astype("uint16") * 16, nbits=12, interleave="band", **TILES))
    read(gdal("2-bit", grey >> 6, nbits=2, nodata=3), (grey >> 6) * 85, nodata=255)
    refused(gdal("complex", grey.astype("complex64")), "complex samples")
    refused(gdal("24-bit", grey.astype("uint32"), nbits=24), "24-bit unsigned")


def layouts():
    for codec in "none lzw deflate packbits zstd lerc lerc_deflate lerc_zstd".split():
        for interleave in ("pixel", "band"):
            for blocks, options in (("strips", {}), ("tiles", TILES)):
                read(gdal(f"{codec} {interleave} {blocks}", spread("int16"), compress=codec, interleave=interleave, **options))
    read("lzw band tiles", bands=[5, 1, 1])
    read("lzw pixel strips", bands=[4, 3, 2])
    read("none band strips", bands=[2])
    many = np.tile(spread("uint16"), (8, 8, 1))
    for big in ("yes", "no"):
        read(gdal(f"many big-endian tiles, BigTIFF {big}", many, bigtiff=big, endianness="big", **TILES))
    read(gdal("one long strip", many, compress="lzw", blockysize=len(many)))
    read(gdal("one flat strip", many * 0, compress="lzw", blockysize=len(many)))
    whole = gdal("one strip", five, compress="deflate", blockysize=height)
    read(retagged("one padded strip", whole, ImageLength=height - 9), five[:-9])
    read(gdal("one column", five[:, :1], compress="lzw", predictor=2))
    refused(gdal("lzma", rgb, compress="lzma", **TILES), "LZMA compression")
    for code, codec in ((34712, "JPEG 2000"), (50002, "JPEG XL"), (6, "old-style JPEG")):
        refused(retagged(codec, "lzma", Compression=code), f"{codec} compression")
    empty = {"tiled": True, "blockxsize": 1024, "blockysize": 1024, "sparse_ok": True, "dtype": "uint8", **MAP}
    rasterio.open(path("too wide"), "w", "GTiff", 2**15, 2**14, 1, **empty).close()
    refused("too wide", "at most 268435456 pixels")
    rasterio.open(path("too many samples"), "w", "GTiff", 2**14, 2**14, 5, **empty).close()
    refused("too many samples", "under 2147483648 samples")
    refused(retagged("one huge strip", "one strip", ImageWidth=2**15, ImageLength=2**14, RowsPerStrip=2**14, SamplesPerPixel=1), "strips of over 200 MiB")
    # Each is longer than a run of blocks.
    long = np.tile(spread("float64", five[..., :2]), (5, 5, 1))
    read(tiff("one long plain strip", long, planarconfig="contig", byteorder=">", rowsperstrip=len(long)), long)
    read(gdal("many short strips", long, compress="packbits", blockysize=1))
    read(gdal("long rows of tiles", long.reshape(15, -1, 2), **TILES))


def lossy():
    # JPEG decoders may differ in rounding and in how they interpolate chroma.
    for blocks, options in (("strips", {}), ("tiles", TILES)):
        read(gdal(f"YCbCr JPEG {blocks}", rgb, compress="jpeg", photometric="ycbcr", **options), raw=False, error=0.5)
        read(gdal(f"RGB JPEG {blocks}", rgb, compress="jpeg", **options), raw=False, error=0.5)
        read(gdal(f"WebP {blocks}", rgba, compress="webp", **options), raw=False, alpha=True)
    for count in (1, 2, 3, 4):
        read(gdal(f"JPEG of {count} bands", five[..., :count], compress="jpeg", photometric="minisblack"), error=0.5)
    read(gdal("planar JPEG", five, compress="jpeg", interleave="band", **TILES), error=0.5)


def meanings():
    read(gdal("RGB and near-infrared", spread("uint16", rgba), photometric="rgb"))
    read("RGB and near-infrared", bands=[1, 2, 3], raw=False)
    read("RGB and near-infrared", bands=[3, 2, 1])
    read(gdal("three data bands", rgb, photometric="minisblack"))

    def name_colors(target):
        target.colorinterp = [ColorInterp.blue, ColorInterp.green, ColorInterp.red, ColorInterp.undefined]

    read(gdal("BGR and near-infrared", spread("uint16", rgba), name_colors), bands=[3, 2, 1], raw=False)
    read(gdal("RGBA", rgba, alpha="yes"), raw=False, alpha=True)
    read(gdal("alpha in the middle", five, alpha="yes"), five[..., [0, 2, 3, 4, 1]], alpha=True)
    premultiplied = np.dstack([np.round(rgb * (ramp / 255)).astype("uint8"), ramp])
    read(gdal("premultiplied", premultiplied, alpha="premultiplied"), rgba, raw=False, alpha=True, error=0.5)
    read("premultiplied", grey, bands=[2], error=0.5)
    profile = [(34675, 7, None, ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())]
    for dtype in ("uint16", "int16", "float32"):
        samples = spread(dtype, rgb * np.uint8([0, 1, 1]))
        read(tiff(f"{dtype} RGB with a profile", samples, photometric="rgb", extratags=profile), samples, raw=False)
    turned = [(274, "H", 1, 6)]
    read(tiff("turned map", rgb, extratags=[*turned, (33550, "d", 3, (10, 10, 0))]), rgb, raw=False)
    read(tiff("turned floats", spread("float32", grey), extratags=turned), spread("float32", grey))
    read(tiff("turned 16-bit grey", spread("uint16", grey), extratags=turned), spread("uint16", grey), raw=False)


def missing_pixels():
    def holed(samples, value):
        return np.where(disc[..., None], samples, np.array(value).astype(samples.dtype))

    elevation = spread("float32", grey)
    lowest = float(np.finfo("float32").min)
    for nodata in (-9999, -3.4e38, lowest):
        read(gdal(f"nodata {nodata}", holed(elevation, nodata), nodata=nodata), nodata=float(np.float32(nodata)))
    read(tiff("rounded nodata", holed(elevation, lowest), extratags=[(42113, "s", 0, "-3.40282e+38")]), nodata=lowest)
    name = tiff("rounded nodata and samples", holed(elevation, -3.40282e38), extratags=[(42113, "s", 0, "-3.40282e+38")])
    read(name, holed(elevation, lowest), nodata=lowest)
    halves = elevation.astype("float16")
    read(gdal("float16 nodata", holed(elevation, -9999), nbits=16, nodata=-9999), holed(halves.astype("float32"), -9999), nodata=-9999, error=0.01)
    read(gdal("NaN in LERC", holed(elevation, np.nan), compress="lerc", nodata=np.nan, **TILES), holed(elevation, np.nan))
    read(gdal("NaN in LERC bands", holed(spread("float32"), np.nan), compress="lerc", interleave="band"))
    read(gdal("alpha in LERC", holed(np.dstack([rgb, grey | 255]), 0), compress="lerc", alpha="yes"), raw=False, alpha=True)
    read(gdal("masked", rgb, lambda target: target.write_mask(disc), compress="deflate"), mask=disc, raw=False)
    rasterio.shutil.copy(path("masked"), path("COG"), driver="COG", blocksize=64, overview_count=2)
    read("COG", mask=disc, raw=False)
    read(gdal("overviews", five, lambda target: target.build_overviews([2, 4])))
    present = np.ones((height, width), bool)
    present[16:48, 32:64] = False
    sparse = (rgb | 1) * present[..., None]
    read(gdal("sparse", sparse, sparse_ok=True, compress="zstd", **TILES), mask=present, raw=False)
    sparse[:16, :32, 0] = 0
    read(gdal("sparse planes", sparse, sparse_ok=True, interleave="band", **TILES), mask=present, raw=False)
    colors = {index: (index, 255 - index, 7) for index in range(256)}
    classes = holed(grey | 1, 0)
    name = gdal("classes", classes, lambda target: target.write_colormap(1, colors), nodata=0, compress="zstd")
    read(name, np.dstack([classes, 255 - classes, np.full_like(classes, 7)]), mask=disc, raw=False)
    read(name, bands=[1], nodata=0)


def pictures():
    photo = Image.fromarray(rgb)
    for colors in (16, 256):
        indexed = photo.quantize(colors)
        read(pillow(f"palette of {colors}", indexed, compression="tiff_lzw"), np.array(indexed.convert("RGB")), raw=False)
    bilevel = photo.convert("1")
    shown = np.array(bilevel.convert("L"))[..., None]
    for codec in ("raw", "group3", "group4", "tiff_ccitt", "packbits"):
        read(pillow(f"bilevel {codec}", bilevel, compression=codec), shown, raw=False)
    read(retagged("min-is-white fax", "bilevel group4", PhotometricInterpretation=0), 255 - shown, raw=False)
    read(pillow("2-D fax, lowest bit first", bilevel, compression="group3", tiffinfo={266: 2, 292: 5}), shown, raw=False)
    read(gdal("tiled fax", shown >> 7, nbits=1, compress="ccittfax4", **TILES), shown)
    read(tiff("min-is-white", 255 - grey, photometric="miniswhite"), grey, raw=False)
    read(pillow("grey and alpha", Image.fromarray(rgba[..., 2:])), rgba[..., 2:], raw=False, alpha=True)
    read(pillow("YCbCr", photo.convert("YCbCr"), compression="tiff_lzw"), rgb, raw=False, error=2)
    groups = np.array(photo.convert("YCbCr"))[:74, :100]
    luma = [groups[y::2, x::2, 0] for y in (0, 1) for x in (0, 1)]
    packed = np.dstack([*luma, groups[::2, ::2, 1:]]).tobytes()

    def subsample(content, page):
        struct.pack_into("<HH", content, page.tags["YCbCrSubSampling"].offset + 8, 2, 2)
        struct.pack_into("<I", content, page.tags["StripByteCounts"].offset + 8, len(packed))
        content[page.dataoffsets[0] : page.dataoffsets[0] + len(packed)] = packed

    name = altered("subsampled YCbCr", tiff("full YCbCr", groups, photometric="ycbcr", subsampling=(1, 1)), subsample)
    read(name, np.dstack([rgb, grey | 255])[:74, :100], raw=False, alpha=True, error=3)
    lab = np.round(rgb2lab(rgb) * [2.55, 1, 1]).astype("int16").astype("uint8")
    read(tiff("CIELAB", lab, photometric="cielab"), rgb, raw=False, error=2)
    for orientation, upright in ((3, np.rot90(rgb, 2)), (5, rgb.swapaxes(0, 1)), (6, np.rot90(rgb, -1)), (8, np.rot90(rgb))):
        read(tiff(f"orientation {orientation}", rgb, tile=(16, 32), extratags=[(274, "H", 1, orientation)]), upright, raw=False)
    dated = tiff("dated", rgb, datetime="2020:01:01 00:00:00", tile=(16, 16), compression="zlib")
    for fault, entry in (("a number", (4, 1, 7)), ("unended", (2, 7, 8)), ("past the end", (2, 20, 2**30))):
        change = lambda content, page: struct.pack_into("<HII", content, page.tags["DateTime"].offset + 2, *entry)
        read(altered(f"DateTime {fault}", dated, change), rgb, raw=False)


def pyramids():
    large = np.tile(rgb, (3, 3, 1))
    hole = np.tile(disc, (3, 3))
    gdal("large", large, lambda target: target.write_mask(hole))
    for codec in ("deflate", "jpeg"):
        name = f"{codec} COG"
        rasterio.shutil.copy(path("large"), path(name), driver="COG", blocksize=64, overview_count=2, compress=codec)
        for level in (1, 2):
            with rasterio.open(path(name), overview_level=level - 1) as source:
                read(name, mask=source.read_masks(1) > 0, raw=False, level=level, error=0.5 * (codec == "jpeg"))
        refused(name, "level, in a file with 3 levels, must be an integer from 0 to 2", level=3)
    gdal("nodata overviews", spread("int16"), nodata=-5)
    with rasterio.open(path("nodata overviews"), "r+") as target:
        target.build_overviews([2, 4])
    read("nodata overviews", level=2, nodata=-5, bands=[3, 1], levels=[{"width": -(-width // by), "height": -(-height // by)} for by in (1, 2, 4)])
    refused("large", "in a file with no pyramid", level=1)

    # As Aperio has it: RGB JPEG tiles with shared tables, and a thumbnail in strips, with no flags to tell them apart.
    def add_level(writer, name, samples, description):
        with tifffile.TiffFile(path(gdal(name, samples, compress="jpeg", tiled=True, blockxsize=48, blockysize=48))) as source:
            page, content = source.pages[0], path(name).read_bytes()
            tiles = (content[start : start + length] for start, length in zip(page.dataoffsets, page.databytecounts))
            tables = [(347, 7, None, page.jpegtables)]
            writer.write(tiles, shape=samples.shape, dtype="uint8", tile=(48, 48), compression="zlib", extratags=tables, description=description, metadata=None)

    for maker, description in (("Aperio", "Aperio Image Library v12\nJPEG/RGB Q=75"), ("unnamed", "")):
        name = f"{maker} slide"
        with tifffile.TiffWriter(path(name)) as writer:
            add_level(writer, "slide level 0", large, description)
            writer.write(large[::2, ::2], metadata=None)
            add_level(writer, "slide level 1", large[::4, ::4], description)
            writer.write(large[::8, ::8], subfiletype=1, description="label", metadata=None)
            writer.write(large[:30], subfiletype=9, description="macro", metadata=None)
        with tifffile.TiffFile(path(name), mode="r+b") as written:
            for page in (0, 2):
                written.pages[page].tags["Compression"].overwrite(7)
        for level in (0, 1):
            with rasterio.open(path(f"slide level {level}")) as source:
                levels = [{"width": 303, "height": 225}, {"width": 76, "height": 57}]
                read(name, source.read().transpose(1, 2, 0), raw=False, level=level, error=0.5, levels=levels)


def damage():
    def halve_a_block(content, page):
        counts = page.tags["TileByteCounts" if page.is_tiled else "StripByteCounts"]
        struct.pack_into("<H" if counts.dtype == 3 else "<I", content, counts.valueoffset, counts.value[0] // 2)

    def blank_a_block(content, page):
        start, length = page.dataoffsets[0], page.databytecounts[0]
        content[start : start + length] = b"\xff" * length

    compressed = [f"{codec} pixel {blocks}" for codec in ("lzw", "deflate", "zstd", "lerc") for blocks in ("strips", "tiles")]
    compressed += ["YCbCr JPEG tiles", "RGB JPEG strips", "WebP tiles"]
    for source in [*compressed, "none pixel tiles", "packbits pixel strips", "tiled fax"]:
        refused(cut_short(source), "truncated or damaged")
        refused(altered(f"{source}, short block", source, halve_a_block), "truncated or damaged")
    for source in compressed:
        refused(altered(f"{source}, blank block", source, blank_a_block), "truncated or damaged")


list_cases(sample_types, layouts, lossy, meanings, missing_pixels, pictures, pyramids, damage)
