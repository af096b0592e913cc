// User-defined GeoTIFF keys, as well-known text in GDAL's dialect of version 1. The one package for this,
// geotiff-geokeys-to-proj4, loses the longitude of polar systems, the parallel of cylindrical ones, and units.
import { type GeoKeys, KEY } from './keys.js';

type Ellipsoid = [name: string, semiMajorAxis: number, inverseFlattening: number];

/** By EPSG code. They serve for files that give a code without the axes. */
const ELLIPSOIDS: Record<number, Ellipsoid> = {
  7004: ['Bessel 1841', 6377397.155, 299.1528128],
  7008: ['Clarke 1866', 6378206.4, 294.978698213898],
  7019: ['GRS 1980', 6378137, 298.257222101],
  7022: ['International 1924', 6378388, 297],
  7030: ['WGS 84', 6378137, 298.257223563],
};

const DATUMS: Record<number, [name: string, ellipsoid: number]> = {
  6258: ['European_Terrestrial_Reference_System_1989', 7019],
  6267: ['North_American_Datum_1927', 7008],
  6269: ['North_American_Datum_1983', 7019],
  6326: ['WGS_1984', 7030],
};

const LINEAR_UNITS: Record<number, [name: string, metres: number]> = {
  9001: ['metre', 1],
  9002: ['foot', 0.3048],
  9003: ['US survey foot', 1200 / 3937],
  9036: ['kilometre', 1000],
};

const METRE = 9001;
const DEGREES = [9102, 9122];
const GREENWICH = 8901;

// Writers differ in which key they use for a parameter, so each has a list: natural origin, false origin, centre.
const LATITUDE = [3081, 3085, 3089];
const LONGITUDE = [3080, 3084, 3088];
const SCALE = [3092, 3093];
const FIRST_PARALLEL = 3078;
const POLE_LONGITUDE = 3095;

type Parameters = Record<string, number[]>;
type Method = [name: string, parameters: Parameters];

const OFFSETS = { false_easting: [3082, 3086, 3090], false_northing: [3083, 3087, 3091] };
const MERIDIAN = { central_meridian: LONGITUDE };
const ORIGIN = { latitude_of_origin: LATITUDE, ...MERIDIAN };
const SCALED = { ...ORIGIN, scale_factor: SCALE };
const CENTRE = { latitude_of_center: LATITUDE, longitude_of_center: LONGITUDE };
const PARALLEL = { standard_parallel_1: [FIRST_PARALLEL] };
const PARALLELS = { ...PARALLEL, standard_parallel_2: [3079] };
const OBLIQUE = { ...CENTRE, azimuth: [3094], rectified_grid_angle: [3096, 3094], scale_factor: SCALE };
const FALSE_ORIGIN = { latitude_of_origin: [3085, ...LATITUDE], central_meridian: [3084, ...LONGITUDE] };

const TRANSVERSE_MERCATOR = 1;
const MERCATOR = 7;
const MERCATOR_BY_PARALLEL: Method = ['Mercator_2SP', { ...PARALLEL, ...MERIDIAN }];

/** By ProjCoordTransGeoKey. */
const METHODS: Record<number, Method> = {
  [TRANSVERSE_MERCATOR]: ['Transverse_Mercator', SCALED],
  3: ['Hotine_Oblique_Mercator', OBLIQUE],
  [MERCATOR]: ['Mercator_1SP', SCALED],
  8: ['Lambert_Conformal_Conic_2SP', { ...FALSE_ORIGIN, ...PARALLELS }],
  9: ['Lambert_Conformal_Conic_1SP', SCALED],
  10: ['Lambert_Azimuthal_Equal_Area', CENTRE],
  11: ['Albers_Conic_Equal_Area', { ...CENTRE, ...PARALLELS }],
  12: ['Azimuthal_Equidistant', CENTRE],
  13: ['Equidistant_Conic', { ...CENTRE, ...PARALLELS }],
  14: ['Stereographic', SCALED],
  15: ['Polar_Stereographic', { ...SCALED, central_meridian: [POLE_LONGITUDE, ...LONGITUDE] }],
  16: ['Oblique_Stereographic', SCALED],
  17: ['Equirectangular', { ...ORIGIN, ...PARALLEL }],
  18: ['Cassini_Soldner', ORIGIN],
  19: ['Gnomonic', ORIGIN],
  20: ['Miller_Cylindrical', CENTRE],
  21: ['Orthographic', ORIGIN],
  22: ['Polyconic', ORIGIN],
  23: ['Robinson', { longitude_of_center: LONGITUDE }],
  24: ['Sinusoidal', { longitude_of_center: LONGITUDE }],
  25: ['VanDerGrinten', MERIDIAN],
  28: ['Cylindrical_Equal_Area', { ...PARALLEL, ...MERIDIAN }],
  9815: ['Hotine_Oblique_Mercator_Azimuth_Center', OBLIQUE],
};

function element(keyword: string, name: string, ...parts: (string | number | undefined)[]): string {
  return `${keyword}[${[`"${name.replaceAll('"', "'")}"`, ...parts.filter((part) => part !== undefined)].join()}]`;
}

const authority = (code: number | undefined): string | undefined =>
  code ? element('AUTHORITY', 'EPSG', `"${code}"`) : undefined;

/** GDAL keeps several names in one citation, as "GCS Name = a|Datum = b|". Any other citation is one name. */
export function citedName(citation: string, label: RegExp): string | undefined {
  if (!citation.includes(' = ')) return citation.trim() || undefined;
  return new RegExp(`(?:^|\\|)${label.source} = ([^|]+)`).exec(citation)?.[1];
}

function ellipsoidOf(keys: GeoKeys, datum: number | undefined): Ellipsoid | undefined {
  const known: Ellipsoid | undefined = ELLIPSOIDS[keys.code(KEY.ellipsoid) ?? DATUMS[datum ?? 0]?.[1]];
  const [major, minor] = [keys.number(KEY.semiMajorAxis), keys.number(KEY.semiMinorAxis)];
  if (!major) return known;
  // A sphere's is written as 0.
  const fromAxes = minor && (major === minor ? 0 : major / (major - minor));
  const inverseFlattening = keys.number(KEY.inverseFlattening) ?? fromAxes;
  return inverseFlattening === undefined ? known : [known?.[0] ?? 'unknown', major, inverseFlattening];
}

/** Methods that mean something else in ESRI's dialect. */
const UNLIKE_ESRI = [3, 21, 9815];

/** PROJ finds a datum by name, not by code. It takes a citation's short name only as ESRI spells it, with D_ before. */
function datumName(keys: GeoKeys, datum: number | undefined): string {
  const citation = keys.text(KEY.geographicCitation);
  const isShort = datum && !citation.includes(' = ') && !UNLIKE_ESRI.includes(keys.code(KEY.method) ?? 0);
  return DATUMS[datum ?? 0]?.[0] ?? `${isShort ? 'D_' : ''}${citedName(citation, /Datum/) ?? 'unknown'}`;
}

/** Nothing if a part is known only by a code that is not listed here, or angles are not in degrees. */
export function geographicWkt(keys: GeoKeys): string | undefined {
  const code = keys.code(KEY.geographicCrs);
  // The systems of the listed datums are numbered 2000 below them.
  const datum = keys.code(KEY.datum) ?? (code && code + 2000);
  const ellipsoid = ellipsoidOf(keys, datum);
  // EPSG's 4800s and 4900s, and their datums, have other prime meridians.
  const isOffGreenwich =
    (keys.code(KEY.primeMeridian) ?? GREENWICH) !== GREENWICH || /^[46][89]/.test(`${code ?? datum}`);
  const meridian = keys.number(KEY.primeMeridianLongitude) ?? (isOffGreenwich ? undefined : 0);
  if (!ellipsoid || meridian === undefined || !DEGREES.includes(keys.number(KEY.angularUnit) ?? DEGREES[0]))
    return undefined;
  const citation = keys.text(KEY.geographicCitation);
  const shift = keys.numbers(KEY.toWgs84);
  return element(
    'GEOGCS',
    citedName(citation, /GCS Name/) ?? 'unknown',
    element(
      'DATUM',
      datumName(keys, datum),
      element('SPHEROID', ...ellipsoid),
      shift.length ? `TOWGS84[${Array.from({ length: 7 }, (_, at) => shift[at] ?? 0)}]` : undefined,
      authority(keys.code(KEY.datum)),
    ),
    element('PRIMEM', meridian ? 'unknown' : 'Greenwich', meridian),
    element('UNIT', 'degree', Math.PI / 180),
    authority(code),
  );
}

type Projection = [method: string, values: Record<string, number>];

/** EPSG numbers the UTM zones from 16001 in the north, and from 16101 in the south. */
function utmZone(code: number, unitMetres: number): Projection | undefined {
  const zone = code % 100;
  if (![16000, 16100].includes(code - zone) || zone < 1 || zone > 60) return undefined;
  const offsets = { false_easting: 5e5 / unitMetres, false_northing: code > 16100 ? 1e7 / unitMetres : 0 };
  const origin = { latitude_of_origin: 0, central_meridian: 6 * zone - 183, scale_factor: 0.9996 };
  return [METHODS[TRANSVERSE_MERCATOR][0], { ...origin, ...offsets }];
}

function projectionOf(keys: GeoKeys, unitMetres: number): Projection | undefined {
  const code = keys.code(KEY.method);
  if (!code) return utmZone(keys.code(KEY.projection) ?? 0, unitMetres);
  const method = code === MERCATOR && keys.number(FIRST_PARALLEL) !== undefined ? MERCATOR_BY_PARALLEL : METHODS[code];
  if (!method) return undefined;
  const values = Object.entries({ ...method[1], ...OFFSETS }).map(([name, candidates]) => [
    name,
    candidates.flatMap(keys.numbers)[0] ?? (name === 'scale_factor' ? 1 : 0),
  ]);
  return [method[0], Object.fromEntries(values)];
}

export function projectedWkt(keys: GeoKeys, name: string): string | undefined {
  const base = geographicWkt(keys);
  const [unit, metres] = LINEAR_UNITS[keys.number(KEY.linearUnit) ?? METRE] ?? [
    'unknown',
    keys.number(KEY.linearUnitSize),
  ];
  const projection = metres && projectionOf(keys, metres);
  if (!base || !projection) return undefined;
  const [method, values] = projection;
  const parameters = Object.entries(values).map((parameter) => element('PARAMETER', ...parameter));
  return element('PROJCS', name, base, element('PROJECTION', method), ...parameters, element('UNIT', unit, metres));
}
