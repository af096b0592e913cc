"""Independent answers from NumPy, scikit-image, shapely and VLFeat.

    oracles.py NAME FOLDER

reads FOLDER/labels.npy, image.png and input.json, and prints JSON.
"""

import ctypes
import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image
from shapely.geometry import shape
from shapely.ops import unary_union
from skimage.color import rgb2lab
from skimage.measure import regionprops

folder = Path(sys.argv[2])
labels = np.load(folder / "labels.npy")
image = np.array(Image.open(folder / "image.png").convert("RGB"))
given = json.loads((folder / "input.json").read_text())


def statistics():
    samples = np.reshape(given["samples"], (*labels.shape, -1))
    regions = regionprops(labels + 1, samples)
    turned = [np.moveaxis(labels, axis, 0) for axis in range(labels.ndim)]
    pairs = np.concatenate([np.stack([each[1:].ravel(), each[:-1].ravel()], 1) for each in turned])
    pairs = pairs[(pairs[:, 0] != pairs[:, 1]) & (pairs.min(1) >= 0)]
    edges, lengths = np.unique(np.concatenate([pairs, pairs[:, ::-1]]), axis=0, return_counts=True)
    return {
        "dtype": str(labels.dtype),
        "shape": labels.shape,
        "areas": [int(region.area) for region in regions],
        "centroids": [value for region in regions for value in region.centroid[::-1]],
        "bounds": np.ravel([np.reshape(region.bbox, (2, -1))[:, ::-1] for region in regions]).tolist(),
        "means": np.ravel([region.intensity_mean for region in regions]).tolist(),
        "variances": np.ravel([samples[labels == region.label - 1].var(0) for region in regions]).tolist(),
        "edgeIndex": edges.T.ravel().tolist(),
        "borderLengths": lengths.tolist(),
    }


def polygons():
    def judge(geometries):
        shapes = [shape(geometry) for geometry in geometries]
        invalid = sum(not each.is_valid or each.area == 0 for each in shapes)
        return {"invalid": invalid, "area": sum(each.area for each in shapes), "union": 0 if invalid else unary_union(shapes).area}

    return [judge(geometries) for geometries in given]


def run_lengths():
    runs, value, shift = [], 0, 0
    for code in (ord(character) - 48 for character in given["counts"]):
        value |= (code & 31) << shift
        shift += 5
        if not code & 32:
            runs.append(value - (1 << shift if code & 16 else 0) + (runs[-2] if len(runs) > 2 else 0))
            value = shift = 0
    return np.repeat(np.arange(len(runs)) % 2, runs).reshape(given["size"], order="F").ravel().tolist()


def vlfeat():
    planes = np.ascontiguousarray(rgb2lab(image).transpose(2, 0, 1), np.float32)
    size = ctypes.c_size_t
    found = []
    for least in (0, given["minRegionSize"]):
        segments = np.zeros(labels.shape, np.uint32)
        pointers = [ctypes.c_void_p(array.ctypes.data) for array in (segments, planes)]
        shape_arguments = [size(extent) for extent in (*labels.shape[::-1], 3, given["regionSize"])]
        ctypes.CDLL("libvl.so.1").vl_slic_segment(*pointers, *shape_arguments, ctypes.c_float(given["compactness"] ** 2), size(least))
        found.append(segments.ravel().tolist())
    return found


print(json.dumps({"statistics": statistics, "polygons": polygons, "run_lengths": run_lengths, "vlfeat": vlfeat}[sys.argv[1]]()))
