export type Numbers = Uint8Array | Uint16Array | Int32Array | Float64Array;

/** `array` if it is long enough and not wastefully so, else a new one with some headroom. */
export function sized<T extends Numbers>(array: T, length: number, headroom = 1): T {
  if (array.length >= length && array.length <= 4 * length + 2 ** 20) return array;
  return new (array.constructor as new (length: number) => T)(Math.ceil(length * headroom));
}

/** The start of some bytes as another type of array. */
export function viewOf<Data>(
  Type: new (buffer: ArrayBuffer, offset: number, length: number) => Data,
  bytes: Uint8Array,
  length: number,
): Data {
  return new Type(bytes.buffer as ArrayBuffer, bytes.byteOffset, length);
}
