// Loaded only when a TIFF is met.

import { MAX_PIXELS, pixelCount } from '../../base/options.js';
import type { Spacing, Window } from '../../base/types.js';
import type { CheckedImage } from '../../input/raw-image.js';
import { chooseBands, seriesRoles } from '../bands.js';
import { type OpenFile, throwDamaged } from '../image-file.js';
import { storedWindow, turnUpright, uprightSize } from '../orient.js';
import { openPicture } from '../read-picture.js';
import { checkLevel, type Reader } from '../reader.js';
import type { ReadOptions } from '../types.js';
import { planeCount, sizeAlong } from './axes.js';
import { readDirectories } from './directories.js';
import { readGeoreferencing } from './georeferencing.js';
import { decodedBytes, isPlainStrips, type Layout, readLayout, unsupported } from './layout.js';
import { type Meaning, readMeaning } from './meaning.js';
import { findStack, type Stack } from './pages.js';
import { PHOTOMETRIC } from './plain-tiff.js';
import { findLevels, type Level } from './pyramid.js';
import { CACHE_BYTES, createRunSource } from './runs.js';
import { readSlice, type Slice } from './slice.js';
import { findSlices, readVolume } from './volume.js';

/** All that a file's tags say, of any level. */
interface Tags {
  stack: Stack;
  levels: Level[];
  /** Of the first page at full size. Overviews leave out what it says of the samples and the map. */
  layout: Layout;
  meaning: Meaning;
  placement: Reader['placement'];
}

async function readTags(file: OpenFile): Promise<Tags> {
  const directories = await readDirectories(file);
  const stack = await findStack(directories.chain);
  const layout = await readLayout(stack.pages[0]);
  const planes = planeCount(stack.axes);
  const meaning = await readMeaning(layout, { isData: planes > 1 || stack.isAperioSlide });
  const hasBandsAsPages = planes > sizeAlong(stack.axes, 'Z');
  if (hasBandsAsPages) Object.assign(meaning, { isOtherColor: false, isPremultiplied: false });
  if (planes > 1 && stack.isFromMicroscope && layout.photometric === PHOTOMETRIC.palette) meaning.isOtherColor = false;
  const levels = await findLevels(directories, stack);
  return { stack, levels, layout, meaning, placement: await readGeoreferencing(stack.pages[0]) };
}

/** Whether the blocks under one pixel fit in the cache. If not, each window would decode them all again. */
function hasSmallBlocks({ planes }: Slice, chosen: number[]): boolean {
  const [{ layout }] = planes;
  const blocks = new Set(chosen.map((band) => Math.floor(band / layout.blockBands))).size;
  return isPlainStrips(layout) || blocks * decodedBytes(layout) <= CACHE_BYTES;
}

export async function openTiff(file: OpenFile, options: ReadOptions): Promise<Reader> {
  const { bands } = options;
  const { stack, levels, layout, meaning, placement } = await readTags(file).catch(throwDamaged);
  const { axes, spacingUnit } = stack;
  const level = levels[checkLevel(levels, options.level)];
  const roles = seriesRoles(meaning.roles, sizeAlong(axes, 'C'), sizeAlong(axes, 'T'), bands);
  const chosen = chooseBands(roles, bands);
  const sliceAt = await findSlices(level, axes, file.size).catch(throwDamaged);
  const firstSlice = sliceAt(0);
  if (firstSlice.planes[0].layout.isSubsampled) {
    if (planeCount(axes) > 1 || level !== levels[0])
      throw unsupported('several planes or levels of subsampled YCbCr', 'Save it as RGB');
    // Only sharp takes these groups apart.
    return { ...(await openPicture(await file.read(0, file.size), file, options)), placement };
  }

  const { orientation } = meaning;
  const depth = sizeAlong(axes, 'Z');
  const size = uprightSize(level, orientation);
  const reading = { meaning: { ...meaning, roles }, chosen, convertsColor: !bands && meaning.isOtherColor };
  const windowReader = (keeps: boolean): ((window: Window) => Promise<CheckedImage>) => {
    const source = createRunSource(file, { keeps });
    return async (window) => {
      const stored = storedWindow(window, level, orientation);
      return turnUpright(await readSlice({ ...reading, source }, firstSlice, stored).catch(throwDamaged), orientation);
    };
  };
  async function readStack(): Promise<CheckedImage> {
    const source = createRunSource(file, { keeps: layout.blockDepth > 1 });
    const volume = await readVolume({ ...reading, source }, sliceAt, depth).catch(throwDamaged);
    if (!stack.spacing) return volume;
    const [x, y, z] = stack.spacing;
    return { ...volume, spacing: [x * (layout.width / level.width), y * (layout.height / level.height), z] as Spacing };
  }

  const sizes = levels.map((each) => uprightSize(each, orientation));
  const header = { ...size, depth, bands: chosen.length, format: 'tiff', levels: sizes };
  if (depth > 1) return { header, placement: spacingUnit ? { spacingUnit } : {}, orientation, read: readStack };
  const readsByWindows = hasSmallBlocks(firstSlice, chosen);
  if (!readsByWindows && pixelCount(size) > MAX_PIXELS) {
    const what = `over ${MAX_PIXELS} pixels, in tiles or compressed strips of over ${CACHE_BYTES / 2 ** 20} MiB,`;
    throw unsupported(what, 'Save it with small tiles: gdal_translate -co TILED=YES');
  }
  return {
    header,
    placement,
    orientation,
    read: () => windowReader(false)({ left: 0, top: 0, ...size }),
    readWindow: readsByWindows ? windowReader(true) : undefined,
  };
}
