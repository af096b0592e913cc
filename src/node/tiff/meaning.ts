// What a TIFF's tags say that its samples are.
import { RGB, type Role } from '../bands.js';
import { numbersOf, textOf } from './directories.js';
import type { Layout } from './layout.js';
import { EXTRA_SAMPLE, PHOTOMETRIC } from './single-strip.js';

export interface Meaning {
  /** One for each stored band. */
  roles: Role[];
  /** Whether the bands are palette indices, inks, YCbCr or CIELAB, with at most alpha besides, and so can become RGB. */
  isOtherColor: boolean;
  isPremultiplied: boolean;
  /** A picture is shown as in a viewer. Any other file is data, and keeps its values and row order. */
  isPicture: boolean;
  nodata: number | undefined;
  /** As in EXIF; 1 for data. */
  orientation: number;
  /** A picture's ICC profile. */
  profile: Uint8Array | undefined;
}

const GEOREFERENCING = ['ModelTiepoint', 'ModelTransformation', 'ModelPixelScale', 'GeoKeyDirectory'] as const;
const RPC_COEFFICIENTS = 50844;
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

export async function readMeaning(layout: Layout): Promise<Meaning> {
  const { directory, bands, photometric, kind, bits } = layout;
  const extras = await numbersOf(directory, 'ExtraSamples');
  const alphaExtra = extras.findIndex(
    (extra) => extra === EXTRA_SAMPLE.alpha || extra === EXTRA_SAMPLE.premultipliedAlpha,
  );
  const alphaBand = alphaExtra < 0 ? -1 : bands - extras.length + alphaExtra;
  const colors = alphaBand > 0 ? bands - 1 : bands;
  const nodataText = await textOf(directory, 'GDAL_NODATA');
  const isGeoreferenced = [...GEOREFERENCING, RPC_COEFFICIENTS].some((tag) => directory.fileDirectory.hasTag(tag));
  const mayBePicture = kind === 'unsigned' && bits <= 16 && !isGeoreferenced && !nodataText;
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
    profile: isPicture && hasProfile ? Uint8Array.from(await numbersOf(directory, ICC_PROFILE)) : undefined,
  };
}
