"""Writes a clip's first frames to stdout: width, height and count as int32, then for each frame its RGB bytes, its
mask (empty without one) and OpenCV's DIS flow back to the frame before, as float32."""
import sys
from pathlib import Path

import cv2
import numpy as np

MOST_FRAMES = 61


def frames_of(path):
    if Path(path).is_dir():
        return [cv2.imread(str(file)) for file in sorted(Path(path).iterdir())[:MOST_FRAMES]]
    video = cv2.VideoCapture(path)
    return [frame for found, frame in (video.read() for _ in range(MOST_FRAMES)) if found]


frames = frames_of(sys.argv[1])
if len(frames) < 2:
    sys.exit(f"{sys.argv[1]} is not a video or a folder of frames")
masks = frames_of(sys.argv[2]) if len(sys.argv) > 2 else [0 * frame for frame in frames]
greys = [cv2.cvtColor(frame, cv2.COLOR_BGR2GRAY) for frame in frames]
dis = cv2.DISOpticalFlow_create(cv2.DISOPTICAL_FLOW_PRESET_MEDIUM)
write = sys.stdout.buffer.write
write(np.int32([*greys[0].shape[::-1], len(frames)]).tobytes())
for index, frame in enumerate(frames):
    write(frame[:, :, ::-1].tobytes())
    write(masks[index].any(axis=2).tobytes())
    write(dis.calc(greys[index], greys[max(index - 1, 0)], None).tobytes())
