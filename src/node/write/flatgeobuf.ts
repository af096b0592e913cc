// The package's `serialize` takes all features at once, so this calls the parts that it is made of.

import { Builder } from 'flatbuffers';
import { magicbytes } from 'flatgeobuf/lib/mjs/constants.js';
import { Column } from 'flatgeobuf/lib/mjs/flat-geobuf/column.js';
import { ColumnType } from 'flatgeobuf/lib/mjs/flat-geobuf/column-type.js';
import { Crs as CrsTable } from 'flatgeobuf/lib/mjs/flat-geobuf/crs.js';
import { GeometryType } from 'flatgeobuf/lib/mjs/flat-geobuf/geometry-type.js';
import { Header } from 'flatgeobuf/lib/mjs/flat-geobuf/header.js';
import { buildFeature } from 'flatgeobuf/lib/mjs/generic/feature.js';
import type { IParsedGeometry } from 'flatgeobuf/lib/mjs/generic/geometry.js';
import type { HeaderMeta } from 'flatgeobuf/lib/mjs/header-meta.js';
import type { Crs } from '../../base/types.js';
import { type GeoJsonOptions, propertiesOf } from '../../formats/geojson.js';
import { type FlatPolygon, PolygonTracer } from '../../regions/polygons/tracer.js';
import type { LabelRows } from '../../regions/rows.js';
import { type Encoder, type LabelsHeader, type Sink, writePieces } from './encoder.js';

interface Field {
  name: string;
  type: ColumnType;
}

const WHOLE_FIELDS: Record<string, ColumnType> = { label: ColumnType.Int, pixels: ColumnType.Long };

function buildCrs(builder: Builder, { epsg, name, wkt }: Crs): number {
  const [organization, title, definition] = [epsg ? 'EPSG' : undefined, name, wkt].map((text) =>
    builder.createString(text),
  );
  return CrsTable.createCrs(builder, organization, epsg ?? 0, title, 0, definition, 0);
}

/** Its length does not depend on the `envelope`. */
function buildHeader({ count, geo }: LabelsHeader, fields: Field[], envelope: number[]): Uint8Array {
  const builder = new Builder();
  const columns = fields.map(({ name, type }) => {
    const title = builder.createString(name);
    Column.startColumn(builder);
    Column.addName(builder, title);
    Column.addType(builder, type);
    return Column.endColumn(builder);
  });
  const list = Header.createColumnsVector(builder, columns);
  const name = builder.createString('superpixels');
  const crs = geo?.crs ? buildCrs(builder, geo.crs) : 0;
  const bounds = count > 0 ? Header.createEnvelopeVector(builder, envelope) : 0;
  Header.startHeader(builder);
  Header.addName(builder, name);
  Header.addEnvelope(builder, bounds);
  Header.addGeometryType(builder, GeometryType.Polygon);
  Header.addColumns(builder, list);
  Header.addFeaturesCount(builder, BigInt(count));
  // An index would have to come before the features, in another order.
  Header.addIndexNodeSize(builder, 0);
  Header.addCrs(builder, crs);
  builder.finishSizePrefixed(Header.endHeader(builder));
  return builder.asUint8Array();
}

/** Polygons with their label, area and means: on the map if the header has `geo`, else on pixel corners. */
export function flatGeobufEncoder(
  header: LabelsHeader,
  sink: Sink,
  { tolerance, bandNames }: Pick<GeoJsonOptions, 'tolerance' | 'bandNames'>,
): Encoder<LabelRows & { image: { channels: number } }> {
  const options = { tolerance, bandNames, transform: header.geo?.transform };
  const tracer = new PolygonTracer(header, options);
  const envelope = [Infinity, Infinity, -Infinity, -Infinity];
  let columns: Field[] = [];

  function* features(polygons: Iterable<FlatPolygon>): Generator<Uint8Array> {
    for (const polygon of polygons) {
      const { xy, ends } = polygon;
      for (let at = 0; at < 2 * ends[0]; at++) {
        envelope[at % 2] = Math.min(envelope[at % 2], xy[at]);
        envelope[2 + (at % 2)] = Math.max(envelope[2 + (at % 2)], xy[at]);
      }
      // It only indexes these arrays, and reads no more of the header than each column's name and type.
      const geometry = { type: GeometryType.Polygon, xy, ends } as unknown as IParsedGeometry;
      yield buildFeature(geometry, { ...propertiesOf(polygon, options) }, { columns } as HeaderMeta);
    }
  }

  return {
    add(rows) {
      if (rows.top === 0) {
        const blank = { label: 0, pixels: 0, means: Array(rows.image.channels).fill(0) };
        const names = Object.keys(propertiesOf(blank as FlatPolygon, options));
        columns = names.map((name) => ({ name, type: WHOLE_FIELDS[name] ?? ColumnType.Double }));
        sink.write(magicbytes);
        sink.write(buildHeader(header, columns, envelope));
      }
      return writePieces(sink, features(tracer.add(rows)));
    },
    end: () => sink.overwrite(magicbytes.length, buildHeader(header, columns, envelope)),
  };
}
