import { execFileSync } from 'node:child_process';
import { createSegmenter, type RawImage, type TileOptions, type WindowSource } from 'webgpu-slic';
import { mosaic, time } from '../demo/measure.js';
import { ratio, type Section } from './setting.js';
import type { Cell } from './table.js';

type Kind = 'RGB' | 'RGB, collar' | '4 x 16 bits';

const CASES: [side: number, Kind, TileOptions][] = [
  [20_000, 'RGB', {}],
  [20_000, 'RGB', { regionSize: 100 }],
  [20_000, 'RGB', { regionSize: 32 }],
  [20_000, 'RGB', { regionSize: 16 }],
  [20_000, 'RGB', { regionSize: 50, method: 'precise' }],
  [20_000, 'RGB, collar', { regionSize: 50 }],
  [20_000, '4 x 16 bits', { regionSize: 50 }],
  [32_000, 'RGB', {}],
  [32_000, 'RGB', { regionSize: 100 }],
  [32_000, 'RGB', { regionSize: 32 }],
  [32_000, 'RGB', { regionSize: 16 }],
];
const [UNTILED_WIDTH, UNTILED_HEIGHT] = [8000, 5000];
const [PATTERN_WIDTH, PATTERN_HEIGHT] = [2000, 1250];
/** The share of each row that a collar leaves out. */
const COLLAR = 0.2;

/** The photos, repeated. Like a decoder, it makes a new array for each window. It counts its own time, and its pixels. */
function sourceOf(photos: RawImage[], kind: Kind, width: number, height: number) {
  const rgba = mosaic(photos, PATTERN_WIDTH, PATTERN_HEIGHT).data;
  const [Type, channels, gain] = kind === '4 x 16 bits' ? [Uint16Array, 4, 16] : [Uint8Array, 3, 1];
  const pattern = new Type((rgba.length / 4) * channels).map(
    (_, at) => gain * Math.max(rgba[4 * Math.floor(at / channels) + ((at % channels) % 3)], 1),
  );
  const spent = { ms: 0, pixels: 0 };
  const read = (window: Parameters<WindowSource['read']>[0]): RawImage => {
    const start = performance.now();
    const data = new Type(window.width * window.height * channels);
    for (let y = window.top; y < window.top + window.height; y++) {
      const row = data.subarray((y - window.top) * window.width * channels).subarray(0, window.width * channels);
      const own = pattern
        .subarray((y % PATTERN_HEIGHT) * PATTERN_WIDTH * channels)
        .subarray(0, PATTERN_WIDTH * channels);
      for (let at = 0; at < row.length; at += own.length) row.set(own.subarray(0, row.length - at), at);
      if (kind !== 'RGB, collar') continue;
      const left = Math.floor((COLLAR * width * y) / height);
      row.fill(0, 0, left * channels).fill(0, (left + (1 - COLLAR) * width) * channels);
    }
    spent.ms += performance.now() - start;
    spent.pixels += window.width * window.height;
    return { data, width: window.width, height: window.height, nodata: kind === 'RGB, collar' ? 0 : undefined };
  };
  return { width, height, read, spent };
}

async function measure(photos: RawImage[], [side, kind, options]: (typeof CASES)[number]): Promise<Cell[]> {
  const segmenter = await createSegmenter({ backend: 'cpu' });
  const source = sourceOf(photos, kind, side, side);
  const start = performance.now();
  const tiled = await segmenter.segmentTiles(source, options);
  for await (const _ of tiled.windows());
  const nanoseconds = (1e6 * (performance.now() - start - source.spent.ms)) / side ** 2;
  const peakGigabytes = (1024 * process.resourceUsage().maxRSS) / 1e9;

  const [width, height] = [UNTILED_WIDTH, UNTILED_HEIGHT];
  const image = sourceOf(photos, kind, width, height).read({ left: 0, top: 0, width, height });
  const untiled = (1e6 * (await time(() => segmenter.segment(image, options), 2000))) / (width * height);
  const asked = `${options.method ?? 'fast'}, ${options.regionSize ? `size ${options.regionSize}` : 'default'}`;
  const [count, readings] = [tiled.count.toLocaleString('en'), (source.spent.pixels / side ** 2).toFixed(1)];
  return [`${side ** 2 / 1e6}`, kind, asked, count, readings, peakGigabytes, nanoseconds, ratio(nanoseconds / untiled)];
}

/** Each case has a process of its own, for its peak of memory. `TILES_CASE` names the one that this is. */
export const tiles: Section = async ({ photos, report }) => {
  const { TILES_CASE } = process.env;
  if (TILES_CASE) return console.log(JSON.stringify(await measure(photos, CASES[Number(TILES_CASE)])));
  const rows = CASES.map((_, index) => {
    const env = { ...process.env, TILES_CASE: String(index) };
    return JSON.parse(execFileSync(process.execPath, process.argv.slice(1), { env, encoding: 'utf8' }));
  });
  report('In tiles', ['MP', 'Source', 'Options', 'Regions', 'Reads', 'Peak GB', 'ns a pixel', 'Over 40 MP'], rows);
};
