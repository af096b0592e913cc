// A TIFF's directories, and their tags.
import { GeoTIFF, GeoTIFFImage } from 'geotiff';
import { damaged, type OpenFile } from '../image-file.js';
import { PHOTOMETRIC } from './plain-tiff.js';

/** Bits of NewSubfileType. */
const REDUCED = 1;
const MASK = 4;
/** The same as REDUCED, in the older SubfileType. */
const OLD_REDUCED = 2;

const IMAGE_DEPTH = 32997;

type Tag = Parameters<GeoTIFFImage['fileDirectory']['loadValue']>[0];

export interface Directories {
  /** The main chain, in order. */
  chain: GeoTIFFImage[];
  /** Those that a directory's SubIFDs tag lists. */
  below(directory: GeoTIFFImage): Promise<GeoTIFFImage[]>;
}

/** A tag's values; none if it is absent. */
export async function numbersOf({ fileDirectory }: GeoTIFFImage, tag: Tag): Promise<number[]> {
  const value: unknown = await fileDirectory.loadValue(tag);
  return typeof value === 'number' ? [value] : Array.from((value ?? []) as ArrayLike<number>);
}

/** Empty if the tag is absent or malformed. */
export async function rawTextOf({ fileDirectory }: GeoTIFFImage, tag: Tag): Promise<string> {
  const value: unknown = await fileDirectory.loadValue(tag).catch(() => '');
  return typeof value === 'string' ? value : '';
}

export async function textOf(directory: GeoTIFFImage, tag: Tag): Promise<string> {
  return (await rawTextOf(directory, tag)).replaceAll('\0', '').trim();
}

export async function readDirectories(file: OpenFile): Promise<Directories> {
  const fetch = (slices: { offset: number; length: number }[]): Promise<ArrayBuffer[]> =>
    Promise.all(slices.map(async ({ offset, length }) => (await file.read(offset, length)).buffer));
  const tiff = await GeoTIFF.fromSource({ fetch } as unknown as GeoTIFF['source']);
  // geotiff reads the arrays that it defers as little-endian, whatever the file is.
  tiff.parser.eager = !tiff.littleEndian;
  async function readAt(offset: number): Promise<GeoTIFFImage> {
    if (offset >= file.size) throw damaged('a directory lies past the end of the file');
    return new GeoTIFFImage(await tiff.parser.parseFileDirectoryAt(offset), tiff.littleEndian, false, tiff.source);
  }
  const chain: GeoTIFFImage[] = [];
  const visited = new Set<number>();
  for (let offset = tiff.firstIFDOffset; offset && !visited.has(offset); ) {
    visited.add(offset);
    const directory = await readAt(offset);
    chain.push(directory);
    offset = directory.fileDirectory.nextIFDByteOffset;
  }
  if (!chain.length) throw damaged('it has no directory');
  return {
    chain,
    below: async (directory) => Promise.all((await numbersOf(directory, 'SubIFDs')).filter(Boolean).map(readAt)),
  };
}

export function isReduced({ fileDirectory }: GeoTIFFImage): boolean {
  return (
    !!((fileDirectory.getValue('NewSubfileType') ?? 0) & REDUCED) ||
    fileDirectory.getValue('SubfileType') === OLD_REDUCED
  );
}

export function isMask({ fileDirectory }: GeoTIFFImage): boolean {
  return (
    !!((fileDirectory.getValue('NewSubfileType') ?? 0) & MASK) ||
    fileDirectory.getValue('PhotometricInterpretation') === PHOTOMETRIC.mask
  );
}

/** The slices in one directory. */
export async function depthOf(directory: GeoTIFFImage): Promise<number> {
  return (await numbersOf(directory, IMAGE_DEPTH))[0] || 1;
}

/** Equal for directories of the same width and height. */
export const sizeKey = (directory: GeoTIFFImage): string => `${directory.getWidth()} x ${directory.getHeight()}`;

/** Equal for directories whose pixels are read as the same kind. */
export async function pixelKey(directory: GeoTIFFImage): Promise<string> {
  const [bits = 1] = await numbersOf(directory, 'BitsPerSample');
  const [format = 1] = await numbersOf(directory, 'SampleFormat');
  const [stored = PHOTOMETRIC.minIsBlack] = await numbersOf(directory, 'PhotometricInterpretation');
  const [compression] = await numbersOf(directory, 'Compression');
  const photometric = decodedPhotometric(stored, compression);
  return [bits, format, photometric, directory.getSamplesPerPixel(), await depthOf(directory)].join();
}

/** Its value of the Compression tag. */
export const JPEG = 7;

/** JPEG's YCbCr comes out as RGB. */
export function decodedPhotometric(stored: number, compression: number): number {
  return stored === PHOTOMETRIC.yCbCr && compression === JPEG ? PHOTOMETRIC.rgb : stored;
}
