"""Times a peer that is installed for this Python, on one thread. fast-slic takes OMP_NUM_THREADS.

    peers.py NAME RGB_FILE WIDTH HEIGHT COUNT

Prints {"ms": median}. With no image it only checks that the peer can be imported.
"""

import json
import os
import statistics
import sys
import time

import numpy as np


def fast_slic():
    from fast_slic.avx2 import SlicAvx2

    return lambda image, count: lambda: SlicAvx2(num_components=count, num_threads=int(os.environ["OMP_NUM_THREADS"])).iterate(image)


def opencv():
    import cv2

    cv2.setNumThreads(1)
    create = cv2.ximgproc.createSuperpixelSLIC

    def segment(image, count):
        size = round((image.shape[0] * image.shape[1] / count) ** 0.5)
        superpixels = create(cv2.cvtColor(image, cv2.COLOR_RGB2Lab), cv2.ximgproc.SLIC, size, 10)
        superpixels.iterate(10)
        superpixels.enforceLabelConnectivity(25)
        return superpixels.getLabels()

    return lambda image, count: lambda: segment(image, count)


def scikit_image():
    from skimage.segmentation import slic

    return lambda image, count: lambda: slic(image, n_segments=count, start_label=0)


def on_our_labels(action):
    def prepare(image, _count):
        labels = np.fromfile(sys.argv[2] + ".labels", np.int32).reshape(image.shape[:2]) + 1
        return lambda: action(labels, image)

    return prepare


def region_properties():
    from skimage.measure import regionprops_table

    wanted = ("area", "centroid", "bbox", "intensity_mean")
    return on_our_labels(lambda labels, image: regionprops_table(labels, image, properties=wanted))


def region_graph():
    try:
        from skimage.graph import rag_boundary
    except ImportError:
        from skimage.future.graph import rag_boundary

    return on_our_labels(lambda labels, _image: rag_boundary(labels, np.ones(labels.shape), connectivity=1))


def grab_cut():
    import cv2

    cv2.setNumThreads(1)

    def cut(codes, image):
        models = [np.zeros((1, 65)) for _ in range(2)]
        cv2.grabCut(image, (codes - 1).astype(np.uint8), None, *models, 5, cv2.GC_INIT_WITH_MASK)

    return on_our_labels(cut)


PEERS = {
    "fast-slic": fast_slic,
    "OpenCV": opencv,
    "scikit-image": scikit_image,
    "regionprops": region_properties,
    "rag_boundary": region_graph,
    "GrabCut": grab_cut,
}


def median_ms(action):
    """After one run to warm up: as many as fit in a second."""
    action()
    times = []
    while sum(times) < 1:
        start = time.perf_counter()
        action()
        times.append(time.perf_counter() - start)
    return 1000 * statistics.median(times)


prepare = PEERS[sys.argv[1]]()
if len(sys.argv) > 2:
    width, height, count = map(int, sys.argv[3:])
    image = np.fromfile(sys.argv[2], np.uint8).reshape(height, width, 3)
    print(json.dumps({"ms": median_ms(prepare(image, count))}))
