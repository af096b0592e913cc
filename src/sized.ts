type Numbers = Uint8Array | Uint16Array | Int32Array | Float64Array;

/** `array` if it is long enough and not wastefully so, else a new one with some headroom. */
export function sized<T extends Numbers>(array: T, length: number, headroom = 1): T {
  if (array.length >= length && array.length <= 4 * length + 2 ** 20) return array;
  return new (array.constructor as new (length: number) => T)(Math.ceil(length * headroom));
}

/** As `sized`, with `length` zeros. A new array is left untouched: filling gigabytes would fault them all in at once. */
export function zeroed<T extends Numbers>(array: T, length: number, headroom = 1): T {
  const result = sized(array, length, headroom);
  if (result === array) array.fill(0, 0, length);
  return result;
}
