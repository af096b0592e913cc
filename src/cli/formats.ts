import { isVolume, sizeText } from '../base/options.js';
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
import { type Overview, rangeOfWindows } from './overview.js';
import { pictureEncoder } from './pictures.js';
import type { Rows, Scene } from './scene.js';

export interface Settings {
  tolerance: number;
  /** What follows `mean_` in the polygons' fields. */
  bandNames: string[] | undefined;
  /** Shared by the drawings. */
  overview: Overview;
}

interface Format {
  suffix: string;
  is2dOnly?: boolean;
  /** Throws if the format cannot hold this file's result. */
  check?(header: ImageHeader): void;
  /** Throws if it cannot hold this many regions. */
  checkCount?(count: number): void;
  open(scene: Scene, sink: Sink, settings: Settings): Encoder<Rows> | Promise<Encoder<Rows>>;
}

/** The file's own numbers of the chosen bands. One that is chosen again is `4_2`, `4_3` and so on. */
export function nameBands(bands: readonly number[]): string[] {
  return bands.map((band, at) => {
    const earlier = bands.slice(0, at).filter((other) => other === band).length;
    return earlier ? `${band}_${earlier + 1}` : `${band}`;
  });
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

const TABLE = {
  overlay: {
    suffix: '.overlay.png',
    open: (scene, sink, { overview }) => pictureEncoder(scene, sink, overview, 'none'),
  },
  mean: { suffix: '.mean.png', open: (scene, sink, { overview }) => pictureEncoder(scene, sink, overview, 'mean') },
  png: {
    suffix: '.labels.png',
    is2dOnly: true,
    checkCount: checkFitsPng,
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
export function checkFormats(names: FormatName[], header: ImageHeader): void {
  const refused = isVolume(header) ? names.filter((name) => FORMATS[name].is2dOnly) : [];
  if (refused.length > 0) {
    const others = Object.entries(FORMATS).flatMap(([name, { is2dOnly }]) => (is2dOnly ? [] : [name]));
    throw new RangeError(
      `--write ${refused} is for 2-D images only, and this is a volume of ${sizeText(header)}. Choose from ${others.join(', ')}.`,
    );
  }
  for (const name of names) FORMATS[name].check?.(header);
}
