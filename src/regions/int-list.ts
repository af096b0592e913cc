/** A copy with room for `length` items, and half as many again. */
export function grown<Items extends Uint8Array | Int32Array | Float64Array>(items: Items, length: number): Items {
  const larger = new (items.constructor as new (length: number) => Items)(Math.ceil(1.5 * length));
  larger.set(items);
  return larger;
}

/** A list that grows outside the JavaScript heap. `values` is replaced as it does. */
export class IntList {
  values = new Int32Array(16);
  length = 0;

  /** Keeps what is there; new items have any value. */
  resize(length: number): Int32Array {
    if (length > this.values.length) this.values = grown(this.values, length);
    this.length = length;
    return this.values;
  }

  push(value: number): void {
    this.resize(this.length + 1)[this.length - 1] = value;
  }

  pushPair(one: number, other: number): void {
    const values = this.resize(this.length + 2);
    values[this.length - 2] = one;
    values[this.length - 1] = other;
  }

  view(): Int32Array {
    return this.values.subarray(0, this.length);
  }
}
