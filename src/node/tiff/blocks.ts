// Puts a directory's strips or tiles together.
import pMap from 'p-map';
import type { Samples } from '../../base/types.js';
import type { CheckedImage } from '../../input/raw-image.js';
import type { OpenFile } from '../image-file.js';
import { codecOf } from './codecs.js';
import { type Layout, rowsIn } from './layout.js';

/** Node's thread pool reads and decodes this many at a time. */
const BLOCKS_AT_ONCE = 4;

/** The part of the image that a block covers. */
interface Area {
  /** The index of its top left pixel. */
  first: number;
  columns: number;
  rows: number;
}

function areaOf(layout: Layout, block: number): Area {
  const { width, blockWidth, blockHeight, blocksAcross } = layout;
  const left = (block % blocksAcross) * blockWidth;
  const first = Math.floor(block / blocksAcross) * blockHeight * width + left;
  return { first, columns: Math.min(blockWidth, width - left), rows: rowsIn(layout, block) };
}

function copyPixels(samples: Samples, layout: Layout, { data, width, channels }: CheckedImage, area: Area): void {
  for (let row = 0; row < area.rows; row++) {
    const from = row * layout.blockWidth * channels;
    data.set(samples.subarray(from, from + area.columns * channels), (area.first + row * width) * channels);
  }
}

function copyBand(
  samples: Samples,
  { blockWidth, blockBands }: Layout,
  band: number,
  { data, width, channels }: CheckedImage,
  channel: number,
  { first, columns, rows }: Area,
): void {
  for (let row = 0; row < rows; row++) {
    let to = (first + row * width) * channels + channel;
    for (
      let from = row * blockWidth * blockBands + band, end = from + columns * blockBands;
      from < end;
      from += blockBands
    ) {
      data[to] = samples[from];
      to += channels;
    }
  }
}

/**
 * The stored values of the bands `chosen`, counted from 0. A block that a sparse file leaves out holds nodata or 0,
 * as in GDAL, and is masked if every band lacks it.
 */
export async function readBands(
  file: OpenFile,
  layout: Layout,
  chosen: readonly number[],
  nodata?: number,
): Promise<CheckedImage> {
  const { width, height, bands, blockBands, blocksPerPlane, offsets, byteCounts } = layout;
  const decode = await codecOf(layout)(layout, nodata);
  const channels = chosen.length;
  const image: CheckedImage = { data: new layout.Samples(width * height * channels), width, height, channels };
  const planeOf = (band: number): number => Math.floor(band / blockBands);
  const planes = new Set(chosen.map(planeOf));
  const isAsStored =
    channels === blockBands && planes.size === 1 && chosen.every((band, index) => band % blockBands === index);

  async function readPlace(place: number): Promise<void> {
    const area = areaOf(layout, place);
    for (const plane of planes) {
      const block = plane * blocksPerPlane + place;
      const samples = byteCounts[block]
        ? await decode(await file.read(offsets[block], byteCounts[block]), area.rows)
        : new layout.Samples(area.rows * layout.blockWidth * blockBands).fill(nodata ?? 0);
      if (isAsStored) copyPixels(samples, layout, image, area);
      else {
        for (const [channel, band] of chosen.entries())
          if (planeOf(band) === plane) copyBand(samples, layout, band % blockBands, image, channel, area);
      }
    }
    for (let plane = 0; plane < bands / blockBands; plane++) if (byteCounts[plane * blocksPerPlane + place]) return;
    image.mask ??= new Uint8Array(width * height).fill(1);
    for (let row = 0, at = area.first; row < area.rows; row++, at += width) image.mask.fill(0, at, at + area.columns);
  }

  await pMap(new Array(blocksPerPlane).keys(), readPlace, { concurrency: BLOCKS_AT_ONCE });
  return image;
}
