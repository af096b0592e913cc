// What a TIFF's tags say that its samples are.
import { RGB, type Role } from '../bands.js';
import { isSrgb } from '../read-picture.js';
import { numbersOf, textOf } from './directories.js';
import { hasMapTags } from './georeferencing.js';
import type { Layout } from './layout.js';
import { EXTRA_SAMPLE, PHOTOMETRIC } from './plain-tiff.js';

export interface Meaning {
  /** One for each stored band. */
  roles: readonly Role[];
  /** Whether the bands are palette indices, inks, YCbCr or CIELAB, with at most alpha besides, and so can become RGB. */
  isOtherColor: boolean;
  isPremultiplied: boolean;
  /** A picture is shown as in a viewer. Any other file is data, and keeps its values and row order. */
  isPicture: boolean;
  nodata: number | undefined;
  /** As in EXIF; 1 for data. */
  orientation: number;
  /** A picture's ICC profile, unless it is sRGB. */
  profile: Uint8Array | undefined;
}

const ICC_PROFILE = 34675;

/** The bands of the colour models that have to be converted. */
const OTHER_COLORS = { [PHOTOMETRIC.palette]: 1, [PHOTOMETRIC.cmyk]: 4, [PHOTOMETRIC.yCbCr]: 3, [PHOTOMETRIC.lab]: 3 };

function parseNodata(text: string): number | undefined {
  const value = Number(text.replace(/(1\.#)?inf.*/i, 'Infinity'));
  // NaN and infinite samples are always masked.
  return text && Number.isFinite(value) ? value : undefined;
}

/** GDAL names here the colours that the Photometric tag cannot, such as blue, green, red and near-infrared. */
async function gdalColors({ directory }: Layout): Promise<Map<number, Role>> {
  const items = (await textOf(directory, 'GDAL_METADATA')).matchAll(
    /sample="(\d+)" role="colorinterp">(red|green|blue)</gi,
  );
  return new Map([...items].map(([, band, color]) => [Number(band), color.toLowerCase() as Role]));
}

/** Nothing for an sRGB profile, under which samples keep their values. */
async function profileOf({ directory, photometric }: Layout): Promise<Uint8Array | undefined> {
  const profile = Uint8Array.from(await numbersOf(directory, ICC_PROFILE));
  const isOfRgb = [PHOTOMETRIC.rgb, PHOTOMETRIC.palette, PHOTOMETRIC.yCbCr].includes(photometric);
  return isOfRgb && (await isSrgb(profile)) ? undefined : profile;
}

/** `isData` says that the file is no picture, whatever this directory's tags say. */
export async function readMeaning(layout: Layout, { isData }: { isData: boolean }): Promise<Meaning> {
  const { directory, bands, photometric, kind, bits } = layout;
  const extras = await numbersOf(directory, 'ExtraSamples');
  const alphaExtra = extras.findIndex(
    (extra) => extra === EXTRA_SAMPLE.alpha || extra === EXTRA_SAMPLE.premultipliedAlpha,
  );
  const alphaBand = alphaExtra < 0 ? -1 : bands - extras.length + alphaExtra;
  const colors = alphaBand > 0 ? bands - 1 : bands;
  const nodataText = await textOf(directory, 'GDAL_NODATA');
  const mayBePicture = kind === 'unsigned' && bits <= 16 && !isData && !hasMapTags(directory) && !nodataText;
  const isRgb = photometric === PHOTOMETRIC.rgb && colors >= 3;
  const isGrey = photometric <= PHOTOMETRIC.minIsBlack && colors === 1 && mayBePicture;
  const isOtherColor = OTHER_COLORS[photometric] === colors && kind !== 'float' && bits <= 16;

  const named = await gdalColors(layout);
  const roles = Array.from({ length: bands }, (_, band): Role => {
    if (band > 0 && band === alphaBand) return 'alpha';
    return named.get(band) ?? (isGrey ? 'grey' : isRgb && band < 3 ? RGB[band] : 'data');
  });

  const hasProfile = directory.fileDirectory.hasTag(ICC_PROFILE);
  // Deep grey that says nothing of how to show it comes from instruments.
  const isGreyPicture = isGrey && (bits <= 8 || hasProfile || photometric === PHOTOMETRIC.minIsWhite);
  const isPicture = mayBePicture && (isOtherColor || (isRgb && colors === 3) || isGreyPicture);
  const [orientation = 1] = isPicture ? await numbersOf(directory, 'Orientation') : [];
  return {
    roles,
    isOtherColor,
    isPremultiplied: alphaBand > 0 && extras[alphaExtra] === EXTRA_SAMPLE.premultipliedAlpha,
    isPicture,
    nodata: parseNodata(nodataText),
    orientation: orientation >= 1 && orientation <= 8 ? orientation : 1,
    profile: isPicture && hasProfile ? await profileOf(layout) : undefined,
  };
}
