import { sized } from '../base/arrays.js';
import { BUFFERS, type BufferName, HEADROOM, type Readback, type Sizes } from '../plan/buffers.js';
import { COUNT_PIECES, COUNTERS, SUM_COUNT } from '../plan/layout.js';

/** Part of a buffer, and where it goes on the host. */
export interface Download {
  name: BufferName;
  /** In 32-bit words. */
  start: number;
  length: number;
  copy(words: Int32Array): void;
}

/** The host's copies of a workspace's buffers. */
export class HostCopies implements Readback {
  counters = new Float64Array(COUNTERS);
  pieceSums = new Float64Array(0);
  borders = new Int32Array(0);
  order = new Int32Array(0);
  motions = new Int32Array(0);
  traces = new Int32Array(0);
  features = new Uint16Array(0);
  clusters = new Int32Array(0);
  centers = new Int32Array(0);
  pieceOf = new Int32Array(0);
  labels = new Int32Array(0);

  /** Of sums, this takes the low words. */
  download(name: keyof Readback, sizes: Sizes): Download {
    const length = BUFFERS[name].length(sizes);
    const Type = this[name] instanceof Float64Array ? Uint32Array : BUFFERS[name].Type;
    const copy = (words: Int32Array): void => {
      const array = sized(this[name], length, HEADROOM.graph);
      Object.assign(this, { [name]: array });
      array.set(Reflect.construct(Type, [words.buffer, words.byteOffset, length]));
    };
    return { name, start: 0, length: (length * Type.BYTES_PER_ELEMENT) / 4, copy };
  }

  /** The high words of the pieces' sums, if the largest piece could have any. They follow a `download` of the low ones. */
  highSums({ constants, pieces: room, sumLength }: Sizes): Download[] {
    const length = this.counters[COUNT_PIECES] * sumLength;
    const mostSamples = 2 ** 32 / Math.max(2 ** 15, constants.width, constants.height, constants.depth);
    let isNeeded = false;
    for (let at = SUM_COUNT; at < length; at += sumLength) isNeeded ||= this.pieceSums[at] >= mostSamples;
    const copy = (words: Int32Array): void => {
      for (let at = 0; at < length; at++) this.pieceSums[at] += words[at] * 2 ** 32;
    };
    return isNeeded ? [{ name: 'pieceSums', start: room * sumLength, length, copy }] : [];
  }
}

/** The 16-bit type that holds a job's labels, if one does. Masked pixels need the signed one. */
export function narrowLabels({
  constants,
  regions,
  clusters,
  pixels,
  framePixels,
}: Sizes): typeof Int16Array | typeof Uint16Array | undefined {
  const count = constants.merged ? regions : clusters;
  if (count <= 2 ** 15) return Int16Array;
  return count <= 2 ** 16 && !constants.masked && pixels === framePixels ? Uint16Array : undefined;
}

export function downloadLabels(output: Int32Array, Narrow: ReturnType<typeof narrowLabels>): Download {
  const copy = (words: Int32Array): void =>
    output.set(Narrow ? new Narrow(words.buffer as ArrayBuffer, words.byteOffset, output.length) : words);
  return { name: 'source', start: 0, length: Math.ceil(output.length / (Narrow ? 2 : 1)), copy };
}
