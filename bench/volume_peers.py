"""Segments a volume with a peer that is installed for this Python, on one thread and with 10 iterations.

    volume_peers.py NAME FLOAT32_FILE WIDTH HEIGHT DEPTH SPACING_X SPACING_Y SPACING_Z COUNT COMPACTNESS

COMPACTNESS is a share of the volume's range. Writes FLOAT32_FILE.labels, and prints {"ms": time}.
With no volume it only checks that the peer can be imported.
"""

import json
import sys
import time

import numpy as np


def scikit_image():
    from skimage.segmentation import slic

    return lambda volume, spacing, count, compactness: slic(volume, count, compactness, spacing=spacing[::-1], channel_axis=None)


def simple_itk():
    import SimpleITK

    SimpleITK.ProcessObject.SetGlobalDefaultNumberOfThreads(1)

    def segment(volume, spacing, count, compactness):
        image = SimpleITK.GetImageFromArray(volume)
        image.SetSpacing(spacing)
        side = (volume.size * np.prod(spacing) / count) ** (1 / 3)
        grid = [max(round(side / size), 1) for size in spacing]
        return SimpleITK.GetArrayFromImage(SimpleITK.SLIC(image, grid, compactness * float(np.ptp(volume)), 10))

    return segment


run = {"scikit-image": scikit_image, "SimpleITK": simple_itk}[sys.argv[1]]()
if len(sys.argv) > 2:
    width, height, depth, *spacing, count, compactness = map(float, sys.argv[3:])
    volume = np.fromfile(sys.argv[2], np.float32).reshape(int(depth), int(height), int(width))
    start = time.perf_counter()
    labels = run(volume, spacing, int(count), compactness)
    print(json.dumps({"ms": 1000 * (time.perf_counter() - start)}))
    np.unique(labels, return_inverse=True)[1].astype(np.int32).tofile(sys.argv[2] + ".labels")
