type Values = Int32Array | Uint8Array;

/** A run's two numbers take at most five bytes each. */
const MOST_RUN_BYTES = 10;

/** Rows of integers, kept as runs: a length and a change of value, each in as few bytes as it needs. */
export class PackedRows {
  private bytes = new Uint8Array(0);
  private readonly starts: Float64Array;
  private rows = 0;
  private at = 0;

  constructor(
    readonly width: number,
    height: number,
  ) {
    this.starts = new Float64Array(height + 1);
  }

  /** Adds whole rows. What is kept of each value is `convert` of it. */
  append(values: Values, convert: (value: number) => number): void {
    for (let start = 0; start < values.length; start += this.width) {
      this.startRow();
      this.packRow(values, start, convert);
      this.starts[++this.rows] = this.at;
    }
  }

  /** Adds rows that hold one value. */
  appendFlat(rows: number, value: number): void {
    for (let row = 0; row < rows; row++) {
      this.startRow();
      this.writeRun(this.width, value);
      this.starts[++this.rows] = this.at;
    }
  }

  /** Writes the rows from `top` up to `end` into `target`, as `convert` of each value. */
  unpack(top: number, end: number, target: Values, convert = (value: number): number => value): void {
    for (let row = top, to = 0; row < end; row++) {
      this.at = this.starts[row];
      for (let value = 0, rowEnd = to + this.width; to < rowEnd; ) {
        const runEnd = to + this.readNumber();
        const change = this.readNumber();
        value += (change >>> 1) ^ -(change & 1);
        const converted = convert(value);
        if (runEnd - to > 32) target.fill(converted, to, runEnd);
        else for (let place = to; place < runEnd; place++) target[place] = converted;
        to = runEnd;
      }
    }
  }

  private startRow(): void {
    this.at = this.starts[this.rows];
    const needed = this.at + MOST_RUN_BYTES * this.width;
    if (needed <= this.bytes.length) return;
    const grown = new Uint8Array(2 * needed);
    grown.set(this.bytes.subarray(0, this.at));
    this.bytes = grown;
  }

  private packRow(values: Values, start: number, convert: (value: number) => number): void {
    const end = start + this.width;
    let runStart = start;
    let value = convert(values[start]);
    let written = 0;
    for (let place = start + 1; place < end; place++) {
      if (values[place] === values[place - 1]) continue;
      const next = convert(values[place]);
      if (next === value) continue;
      this.writeRun(place - runStart, value - written);
      written = value;
      value = next;
      runStart = place;
    }
    this.writeRun(end - runStart, value - written);
  }

  /** The change's sign goes in its lowest bit. */
  private writeRun(length: number, change: number): void {
    this.writeNumber(length);
    this.writeNumber((change << 1) ^ (change >> 31));
  }

  /** Seven bits a byte, lowest first. The eighth says that more follow. */
  private writeNumber(whole: number): void {
    let rest = whole;
    for (; rest >>> 7 !== 0; rest >>>= 7) this.bytes[this.at++] = rest | 128;
    this.bytes[this.at++] = rest;
  }

  private readNumber(): number {
    let whole = 0;
    for (let shift = 0; ; shift += 7) {
      const byte = this.bytes[this.at++];
      whole |= (byte & 127) << shift;
      if (byte < 128) return whole;
    }
  }
}
