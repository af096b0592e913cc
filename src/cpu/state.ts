import type { Pixels } from '../backend.js';
import { BorderTable } from '../connectivity/border-table.js';
import type { PieceGraph } from '../connectivity/graph.js';
import type { Constants } from '../plan/constants.js';
import { sized } from '../sized.js';
import { ByteImage } from './color.js';

/** The arrays that the stages share. They outlive a job, and may be longer than it needs. */
export class State {
  constants = undefined as unknown as Constants;
  /** The source: sRGB bytes, or levels. The other one is empty. */
  bytes = new ByteImage(new Uint8Array(0), 1);
  levels: Uint16Array = new Uint16Array(0);
  mask: Uint8Array = new Uint8Array(0);

  /** Per lattice sample. `fresh` holds the features that `hold` compares with them. */
  features = new Uint16Array(0);
  fresh = new Uint16Array(0);
  clusters = new Int32Array(0);
  pieceOf = new Int32Array(0);
  tiles = new Uint8Array(0);
  change = { changedTiles: 0, cutTiles: 0 };

  /** Per cluster. Sums are whole numbers under 2^53. */
  centers = new Int32Array(0);
  sums = new Float64Array(0);
  /** VLFeat's stopping test. */
  energy = 0;
  firstEnergy = 0;
  lastEnergy = 0;
  converged = false;

  /** Per strand: a set of runs that `pieces` met as new, before it joined them up. */
  strands = 0;
  parents = new Int32Array(0);
  areas = new Int32Array(0);
  firstSamples = new Int32Array(0);

  pieces = 0;
  pieceSums = new Float64Array(0);
  readonly borders = new BorderTable();

  /** Per region. */
  regionOf: Int32Array = new Int32Array(0);
  regionCenters: Int32Array = new Int32Array(0);
  order = new Int32Array(0);
  numbered = 0;

  /** Per pixel: this frame's regions, the last frame's, and the caller's labels. */
  labels = new Int32Array(0);
  previous = new Int32Array(0);
  output: Int32Array = new Int32Array(0);

  /** Lists for one row: of the columns that need a closer look, and of more about each. */
  blocks = new Int32Array(0);
  disputes = new Int32Array(0);
  terms = new Int32Array(0);
  colors = new Uint16Array(0);
  distances = 0;

  setConstants(constants: Constants): void {
    this.constants = constants;
    this.blocks = sized(this.blocks, constants.width + 1);
    this.disputes = sized(this.disputes, constants.width + 1);
    this.colors = sized(this.colors, 2 * constants.width + 4);
    this.terms = sized(this.terms, 2 * constants.width + 3);
  }

  setPixels({ source, mask }: Pixels): void {
    this.bytes = new ByteImage(source instanceof Uint8Array ? source : new Uint8Array(0), this.constants.byteChannels);
    this.levels = source instanceof Uint16Array ? source : new Uint16Array(0);
    this.mask = mask ?? new Uint8Array(0);
  }

  graph(): PieceGraph {
    const { borders, count: borderCount } = this.borders;
    return { count: this.pieces, channels: this.constants.channels, sums: this.pieceSums, borderCount, borders };
  }
}
