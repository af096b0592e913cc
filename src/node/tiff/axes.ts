// What ImageJ's and tifffile's descriptions say that a file's planes are.
import type { GeoTIFFImage } from 'geotiff';
import { unreadable } from '../image-file.js';
import { type Length, type StatedSpacing, statedSpacing } from '../spacing.js';
import { numbersOf } from './directories.js';

/** The axes that the planes run through, slowest first: slices, channels and time. */
export type Axes = [name: 'Z' | 'C' | 'T', size: number][];

export interface Description extends StatedSpacing {
  axes: Axes;
  /** Whether the planes may follow the first in the file without directories of their own. */
  mayBeContiguous?: boolean;
}

export const planeCount = (axes: Axes): number => axes.reduce((count, [, size]) => count * size, 1);
export const sizeAlong = (axes: Axes, axis: Axes[number][0]): number =>
  planeCount(axes.filter(([name]) => name === axis));

export function planeIndex(axes: Axes, place: Record<Axes[number][0], number>): number {
  return axes.reduce((index, [name, size]) => index * size + place[name], 0);
}

export function unknownAxes(what: string): Error {
  return unreadable(`The stack has ${what}. Save it as an ImageJ or OME TIFF with axes of Z, C and T.`);
}

export async function describeImageJ(text: string, page: GeoTIFFImage): Promise<Description | undefined> {
  if (!text.startsWith('ImageJ=')) return undefined;
  const fields = new Map([...text.matchAll(/^(\w+)=(.*)$/gm)].map(([, name, value]) => [name, value.trim()]));
  const count = (name: string): number => Math.max(Number.parseInt(fields.get(name) ?? '', 10) || 1, 1);
  const stated: Axes = [
    ['T', count('frames')],
    ['Z', count('slices')],
    ['C', count('channels')],
  ];
  // As in ImageJ, counts that do not multiply up make a plain stack.
  const axes: Axes = planeCount(stated) === count('images') ? stated : [['Z', count('images')]];
  const unit = fields.get('unit');
  const side = async (tag: 'XResolution' | 'YResolution'): Promise<number> => {
    const [pixels = 1, units = 1] = await numbersOf(page, tag);
    return units / pixels;
  };
  const sides: Length[] = [
    [await side('XResolution'), unit],
    [await side('YResolution'), fields.get('yunit') ?? unit],
    // ImageJ leaves out a spacing of 1.
    [Number(fields.get('spacing') ?? 1), fields.get('zunit') ?? unit],
  ];
  return { axes, mayBeContiguous: true, ...((unit || fields.has('spacing')) && statedSpacing(sides)) };
}

/** By tifffile's letters. Q and I are an unnamed axis and a plain sequence. */
const SHAPED_AXES: Record<string, Axes[number][0]> = { Z: 'Z', Q: 'Z', I: 'Z', C: 'C', S: 'C', T: 'T' };

/** tifffile gives the shape of the whole array. A page holds its last axes, and `depth` slices. */
export function describeShaped(text: string, page: GeoTIFFImage, depth: number): Description | undefined {
  const shape = /^(?:\{.*"shape": \[|shape=\()([\d, ]+)/s.exec(text)?.[1].match(/\d+/g)?.map(Number);
  if (!shape) return undefined;
  let inPage = page.getWidth() * page.getHeight() * page.getSamplesPerPixel() * depth;
  while (inPage > 1 && shape.length) inPage /= shape.pop() as number;
  // A program that cropped the image has copied its description.
  if (inPage !== 1) return undefined;
  const letters = /"axes": "(\w+)"/.exec(text)?.[1].toUpperCase() ?? '';
  const outer = shape.map((size, axis) => [letters[axis] ?? 'Q', size] as const);
  const long = [...outer, ['Z', depth] as const].filter(([, size]) => size > 1);
  const axes = long.map(([letter, size]): Axes[number] => [SHAPED_AXES[letter], size]);
  if (axes.some(([name]) => !name) || new Set(axes.map(([name]) => name)).size < axes.length) {
    const named = long.map(([letter, size]) => `${size}${'QI'.includes(letter) ? '' : ` (${letter})`}`);
    throw unknownAxes(`${named.join(' x ')} planes, and does not say which are slices and which are channels`);
  }
  return { axes, mayBeContiguous: text.includes('"truncated": true') };
}
