// Which of a TIFF's directories is the image, and which its mask.
import { GeoTIFF, type GeoTIFFImage } from 'geotiff';
import { damaged, type OpenFile, severalPlanes, unreadable } from '../image-file.js';
import { PHOTOMETRIC } from './single-strip.js';

/** Bits of NewSubfileType. */
const REDUCED = 1;
const MASK = 4;
/** The same as REDUCED, in the older SubfileType. */
const OLD_REDUCED = 2;

const IMAGE_DEPTH = 32997;
/** MetaMorph's tag, with one rational for each plane. */
const UIC2 = 33629;

type Tag = Parameters<GeoTIFFImage['fileDirectory']['loadValue']>[0];

/** A tag's values; none if it is absent. */
export async function numbersOf({ fileDirectory }: GeoTIFFImage, tag: Tag): Promise<number[]> {
  const value: unknown = await fileDirectory.loadValue(tag);
  return typeof value === 'number' ? [value] : Array.from((value ?? []) as ArrayLike<number>);
}

/** Empty if the tag is absent or malformed. */
export async function textOf({ fileDirectory }: GeoTIFFImage, tag: Tag): Promise<string> {
  const value: unknown = await fileDirectory.loadValue(tag).catch(() => '');
  return typeof value === 'string' ? value.replaceAll('\0', '').trim() : '';
}

async function allDirectories(file: OpenFile): Promise<GeoTIFFImage[]> {
  const source = {
    fetch: (slices: { offset: number; length: number }[]) =>
      Promise.all(slices.map(async ({ offset, length }) => (await file.read(offset, length)).buffer)),
  };
  const tiff = await GeoTIFF.fromSource(source as unknown as GeoTIFF['source']);
  // geotiff reads the arrays that it defers as little-endian, whatever the file is.
  tiff.parser.eager = !tiff.littleEndian;
  const directories: GeoTIFFImage[] = [];
  const visited = new Set<number>();
  for (let offset = tiff.firstIFDOffset; offset && !visited.has(offset); ) {
    if (offset >= file.size) throw damaged('a directory lies past the end of the file');
    visited.add(offset);
    const directory = await tiff.getImage(directories.length);
    directories.push(directory);
    offset = directory.fileDirectory.nextIFDByteOffset;
  }
  if (!directories.length) throw damaged('it has no directory');
  return directories;
}

function isReduced({ fileDirectory }: GeoTIFFImage): boolean {
  return (
    !!((fileDirectory.getValue('NewSubfileType') ?? 0) & REDUCED) ||
    fileDirectory.getValue('SubfileType') === OLD_REDUCED
  );
}

function isMask({ fileDirectory }: GeoTIFFImage): boolean {
  return (
    !!((fileDirectory.getValue('NewSubfileType') ?? 0) & MASK) ||
    fileDirectory.getValue('PhotometricInterpretation') === PHOTOMETRIC.mask
  );
}

/** Some programs keep many planes under one directory. */
async function refuseStack(image: GeoTIFFImage): Promise<void> {
  const description = await textOf(image, 'ImageDescription');
  const counts = {
    'planes in an ImageJ stack': Number(/^ImageJ=.*?^images=(\d+)/ms.exec(description)?.[1]),
    'planes in a MetaMorph stack': (await numbersOf(image, UIC2)).length / 2,
    'slices in a volume': (await numbersOf(image, IMAGE_DEPTH))[0],
  };
  for (const [kind, count] of Object.entries(counts)) if (count > 1) throw severalPlanes(count, kind);
  if (/^\{.*"truncated": true/.test(description)) throw severalPlanes('several', 'planes in a tifffile stack');
}

/** The full-size image and its mask. Overviews and thumbnails are passed over. */
export async function findImage(file: OpenFile): Promise<{ image: GeoTIFFImage; mask: GeoTIFFImage | undefined }> {
  const directories = await allDirectories(file);
  const pages = directories.filter((directory) => !isReduced(directory) && !isMask(directory));
  if (pages.length > 1) throw severalPlanes(pages.length, 'pages or frames');
  const image = pages[0] ?? directories[0];
  if (!pages.length && image.fileDirectory.hasTag('SubIFDs'))
    throw unreadable('This is a camera raw file, or another with only a preview in view. Export it as a plain TIFF.');
  await refuseStack(image);
  const mask = directories.find(
    (other) =>
      other !== image &&
      isMask(other) &&
      other.getWidth() === image.getWidth() &&
      other.getHeight() === image.getHeight(),
  );
  return { image, mask };
}
