// The geotiff package and sharp each take an image only whole, and the first does not compress.

import { promisify } from 'node:util';
import { deflate } from 'node:zlib';
import pMap from 'p-map';
import { isVolume } from '../../base/options.js';
import { COMPRESSION_LEVEL, type Encoder, inStrips, type LabelsHeader, type Sink, stripRows } from './encoder.js';
import { type OffsetSize, type Tags, tiffDirectory, tiffHeader } from './tiff-directory.js';
import { placementTags } from './tiff-placement.js';

const TILE_SIDE = 256;
/** As many as Node has threads for zlib. */
const TILES_AT_ONCE = 4;
/** Room for either kind of header, since the kind is known only at the end. */
const HEADER_BYTES = 16;
const DEFLATE = 8;
const MIN_IS_BLACK = 1;
const SIGNED = 2;

/** Tiles let a viewer pan a large image, but ImageJ reads only strips. A row of tiles is held, so it is kept to 128 MB. */
function suitsTiles(header: LabelsHeader): boolean {
  const { width, height } = header;
  return !isVolume(header) && width * height > 2 ** 26 && height >= TILE_SIDE && width <= 2 ** 17;
}

function cutTile(strip: Int32Array, width: number, left: number): Int32Array {
  const tile = new Int32Array(TILE_SIDE * TILE_SIDE);
  const columns = Math.min(TILE_SIDE, width - left);
  for (let from = left, to = 0; from < strip.length; from += width, to += TILE_SIDE)
    tile.set(strip.subarray(from, from + columns), to);
  return tile;
}

/** Deflated int32, with -1 as nodata, and a page for each slice. It is a BigTIFF only past 4 GiB. */
export function tiffEncoder(header: LabelsHeader, sink: Sink): Encoder {
  const { width, height, depth = 1 } = header;
  const isTiled = suitsTiles(header);
  const rows = isTiled ? TILE_SIDE : Math.min(stripRows(width), height);
  const lefts = Array.from({ length: isTiled ? Math.ceil(width / TILE_SIDE) : 1 }, (_, index) => index * TILE_SIDE);
  const offsets: number[] = [];
  const lengths: number[] = [];

  async function writeBlocks(strip: Int32Array): Promise<void> {
    const compress = (left: number): Promise<Buffer> =>
      promisify(deflate)(isTiled ? cutTile(strip, width, left) : strip, { level: COMPRESSION_LEVEL });
    for (const block of await pMap(lefts, compress, { concurrency: TILES_AT_ONCE })) {
      offsets.push(sink.length);
      lengths.push(block.length);
      sink.write(block);
    }
  }

  function tagsOf(page: number, offsetSize: OffsetSize): Tags {
    const [first, end] = [page, page + 1].map((each) => (each * offsets.length) / depth);
    const own = offsets.slice(first, end);
    const starts = offsetSize === 4 ? Uint32Array.from(own) : BigUint64Array.from(own, BigInt);
    const sizes = Uint32Array.from(lengths.slice(first, end));
    const side = Uint32Array.of(rows);
    return {
      256: Uint32Array.of(width),
      257: Uint32Array.of(height),
      258: Uint16Array.of(32),
      259: Uint16Array.of(DEFLATE),
      262: Uint16Array.of(MIN_IS_BLACK),
      277: Uint16Array.of(1),
      339: Uint16Array.of(SIGNED),
      42113: '-1',
      ...(isTiled ? { 322: side, 323: side, 324: starts, 325: sizes } : { 273: starts, 278: side, 279: sizes }),
      ...(page === 0 && placementTags(header)),
    };
  }

  function directories(offsetSize: OffsetSize): Buffer[] {
    let position = sink.length;
    return Array.from({ length: depth }, (_, page) => {
      const directory = tiffDirectory(tagsOf(page, offsetSize), position, offsetSize, page === depth - 1);
      position += directory.length;
      return directory;
    });
  }

  sink.write(new Uint8Array(HEADER_BYTES));
  return {
    add: inStrips(header, rows, writeBlocks),
    end() {
      sink.write(new Uint8Array(sink.length % 2));
      const big = directories(8);
      const offsetSize = big.reduce((size, { length }) => size + length, sink.length) < 2 ** 32 ? 4 : 8;
      sink.overwrite(0, tiffHeader(sink.length, offsetSize));
      for (const directory of offsetSize === 8 ? big : directories(4)) sink.write(directory);
    },
  };
}
