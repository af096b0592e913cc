// A stack's pages as slices, and its slices as a volume.
import type { GeoTIFFImage } from 'geotiff';
import pMap from 'p-map';
import { type CheckedImage, newSamples } from '../../input/raw-image.js';
import { damaged } from '../image-file.js';
import { type Axes, planeCount, planeIndex, sizeAlong } from './axes.js';
import type { Plane } from './blocks.js';
import { codecOf } from './codecs.js';
import { checkBlocks, isPlainStrips, type Layout, readLayout } from './layout.js';
import type { Level } from './pyramid.js';
import { type Reading, readSlice, type Slice } from './slice.js';

/** So that one slice is decoded while another's bytes are on their way. */
const SLICES_AT_ONCE = 2;

async function checkedLayout(page: GeoTIFFImage, fileSize: number): Promise<Layout> {
  const layout = await readLayout(page);
  codecOf(layout);
  checkBlocks(layout, fileSize);
  return layout;
}

/** ImageJ past 4 GB, and tifffile when asked, write only the first directory, and the other planes after its own. */
function contiguousPlanes(first: Layout, count: number, fileSize: number): (index: number) => Plane {
  const { offsets, byteCounts } = first;
  const planeBytes = byteCounts.reduce((sum, bytes) => sum + bytes);
  if (!isPlainStrips(first) || first.isSparse || offsets[0] + count * planeBytes > fileSize)
    throw damaged(`its description lists ${count} planes, which are not all in the file`);
  return (index) => ({ layout: { ...first, offsets: offsets.map((offset) => offset + index * planeBytes) }, slice: 0 });
}

/** Checks every page of a level, and gives the slice at each depth. */
export async function findSlices(level: Level, axes: Axes, fileSize: number): Promise<(z: number) => Slice> {
  const [layouts, masks] = await Promise.all(
    [level.pages, level.masks].map((pages) => pMap(pages, (page) => checkedLayout(page, fileSize), { concurrency: 1 })),
  );
  const [{ depth }] = layouts;
  const planeAmong = (pages: Layout[], index: number): Plane => ({
    layout: pages[Math.floor(index / depth)],
    slice: index % depth,
  });
  const isContiguous = planeCount(axes) > layouts.length * depth;
  const planeAt = isContiguous
    ? contiguousPlanes(layouts[0], planeCount(axes), fileSize)
    : (index: number) => planeAmong(layouts, index);
  const hasMasks = masks.length > 0 && !isContiguous && masks.every((mask) => mask.depth === depth);
  const channels = sizeAlong(axes, 'C');
  return (Z) => {
    const indices = Array.from({ length: channels * sizeAlong(axes, 'T') }, (_, page) =>
      planeIndex(axes, { Z, C: page % channels, T: Math.floor(page / channels) }),
    );
    return { planes: indices.map(planeAt), mask: hasMasks ? planeAmong(masks, indices[0]) : undefined };
  };
}

export async function readVolume(
  reading: Reading,
  sliceAt: (z: number) => Slice,
  depth: number,
): Promise<CheckedImage> {
  const { width, height } = sliceAt(0).planes[0].layout;
  let volume: CheckedImage | undefined;
  async function addSlice(z: number): Promise<void> {
    const { data, mask, ...meaning } = await readSlice(reading, sliceAt(z), { left: 0, top: 0, width, height });
    volume ??= { ...meaning, depth, data: newSamples(data, data.length * depth) };
    volume.data.set(data, z * data.length);
    if (!mask) return;
    volume.mask ??= new Uint8Array(mask.length * depth).fill(1);
    volume.mask.set(mask, z * mask.length);
  }
  await pMap(new Array(depth).keys(), addSlice, { concurrency: SLICES_AT_ONCE });
  return volume as CheckedImage;
}
