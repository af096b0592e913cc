import { isVolume, pixelCount, type SegmentOptions, sizeText } from '../base/options.js';
import { geoJsonEncoder } from '../formats/geojson.js';
import { npyHeader } from '../formats/npy.js';
import type { PolygonEncoder } from '../formats/polygon-text.js';
import { svgEncoder } from '../formats/svg.js';
import type { ImageHeader } from '../node/types.js';
import { type Encoder, type Sink, writePieces } from '../node/write/encoder.js';
import { jsonEncoder } from '../node/write/json.js';
import { checkFitsNifti, niftiEncoder } from '../node/write/nifti.js';
import { checkFitsPng, pngEncoder } from '../node/write/png.js';
import { tiffEncoder } from '../node/write/tiff.js';
import { isLarge } from './large.js';
import { type Overview, rangeOfWindows } from './overview.js';
import { pictureEncoder } from './pictures.js';
import type { Rows, Scene } from './scene.js';

export interface Settings {
  tolerance: number;
  /** The file's own numbers of the bands that were chosen. */
  bandNames: readonly number[] | undefined;
  /** Shared by the drawings. */
  overview: Overview;
}

interface Request {
  options: SegmentOptions;
  mask: string | undefined;
}

interface Format {
  suffix: string;
  is2dOnly?: boolean;
  /** Throws if the format cannot hold this file's result. */
  check?(header: ImageHeader, request: Request): void;
  open(scene: Scene, sink: Sink, settings: Settings): Encoder<Rows> | Promise<Encoder<Rows>>;
}

function textEncoder(polygons: PolygonEncoder, sink: Sink, usesImage = true): Encoder<Rows> {
  return { add: (rows) => writePieces(sink, polygons.add(usesImage ? rows : { ...rows, image: undefined })) };
}

function refuseUnrectified({ unrectified }: ImageHeader): void {
  if (unrectified)
    throw new RangeError(
      `Polygons cannot be put on the map for an image that is placed by ${unrectified.by}. Warp it first, as gdalwarp does.`,
    );
}

/** A large image takes too long to wait for its exact count. Only a mask makes that hard to foresee. */
function refuseManyRegions(header: ImageHeader, { options, mask }: Request): void {
  const { superpixels = 0, regionSize, nodata } = options;
  const isWhole = !mask && nodata === undefined;
  if (isLarge(header))
    checkFitsPng(regionSize && isWhole ? Math.round(pixelCount(header) / regionSize ** 2) : superpixels);
}

const TABLE = {
  overlay: {
    suffix: '.overlay.png',
    open: (scene, sink, { overview }) => pictureEncoder(scene, sink, overview, 'none'),
  },
  mean: { suffix: '.mean.png', open: (scene, sink, { overview }) => pictureEncoder(scene, sink, overview, 'mean') },
  png: {
    suffix: '.labels.png',
    is2dOnly: true,
    check: refuseManyRegions,
    open: (scene, sink) => pngEncoder(scene, (bytes) => sink.write(bytes)),
  },
  npy: {
    suffix: '.labels.npy',
    open(scene, sink) {
      sink.write(npyHeader(scene));
      return { add: ({ labels }) => sink.write(labels) };
    },
  },
  tif: { suffix: '.labels.tif', open: tiffEncoder },
  nii: { suffix: '.labels.nii.gz', check: checkFitsNifti, open: niftiEncoder },
  svg: {
    suffix: '.svg',
    is2dOnly: true,
    async open(scene, sink, { tolerance, overview }) {
      const range = await rangeOfWindows(scene, overview);
      return textEncoder(svgEncoder(scene, { ...scene.samples, range, tolerance }), sink);
    },
  },
  geojson: {
    suffix: '.geojson',
    is2dOnly: true,
    check: refuseUnrectified,
    open(scene, sink, { tolerance, bandNames }) {
      const { geo } = scene;
      // A file that names no CRS would be taken for WGS 84.
      const onMap = geo && { transform: geo.transform, crs: geo.crs ?? {}, bandNames };
      return textEncoder(geoJsonEncoder(scene, { tolerance, ...onMap }), sink, !!geo);
    },
  },
  fgb: {
    suffix: '.fgb',
    is2dOnly: true,
    check: refuseUnrectified,
    open: async (scene, sink, { tolerance, bandNames }) =>
      (await import('../node/write/flatgeobuf.js')).flatGeobufEncoder(scene, sink, { tolerance, bandNames }),
  },
  json: { suffix: '.json', open: jsonEncoder },
} satisfies Record<string, Format>;

export type FormatName = keyof typeof TABLE;
export const FORMATS: Record<FormatName, Format> = TABLE;

/** Refuses, from the header alone, what cannot be written. */
export function checkFormats(names: FormatName[], header: ImageHeader, request: Request): void {
  const refused = isVolume(header) ? names.filter((name) => FORMATS[name].is2dOnly) : [];
  if (refused.length > 0) {
    const others = Object.entries(FORMATS).flatMap(([name, { is2dOnly }]) => (is2dOnly ? [] : [name]));
    throw new RangeError(
      `--write ${refused} is for 2-D images only, and this is a volume of ${sizeText(header)}. Choose from ${others.join(', ')}.`,
    );
  }
  for (const name of names) FORMATS[name].check?.(header, request);
}
