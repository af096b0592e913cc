const MARKER = 0xff;
const START_OF_SCAN = 0xda;
const JFIF = 0xe0;
const SEQUENTIAL_FRAMES = [0xc0, 0xc1];
const FRAMES = [...SEQUENTIAL_FRAMES, 0xc2];

/** Each segment, from its marker on, without stray bytes between them. The first scan runs to the end of the file. */
function* segmentsOf(jpeg: Uint8Array): Generator<Uint8Array> {
  for (let at = jpeg.indexOf(MARKER, 2); at >= 0; ) {
    const kind = jpeg[at + 1];
    const hasLength = kind >= 0xc0 && kind < MARKER && (kind < 0xd0 || kind >= START_OF_SCAN);
    const length = kind === START_OF_SCAN ? jpeg.length : 2 + ((jpeg[at + 2] << 8) | jpeg[at + 3]);
    if (hasLength) yield jpeg.subarray(at, at + length);
    at = jpeg.indexOf(MARKER, at + (hasLength ? length : 1));
  }
}

/** The frame's height, and the ratio of the first component's resolution to the others', across and down. */
export function readFrame(jpeg: Uint8Array): { height: number; subsampling: number[] } {
  for (const segment of segmentsOf(jpeg)) {
    if (FRAMES.includes(segment[1]))
      return { height: (segment[5] << 8) | segment[6], subsampling: [segment[11] >> 4, segment[11] & 15] };
  }
  throw new Error('a JPEG block has no frame');
}

/**
 * libjpeg only warns when it makes up pixels, so its warnings have to be fatal. This copy is free of the header
 * faults that it warns about too, and that change no pixel.
 */
export function tidyJpeg(jpeg: Uint8Array): Uint8Array {
  const segments = [...segmentsOf(jpeg)];
  const tidy = Buffer.concat([jpeg.subarray(0, 2), ...segments]);
  const isSequential = segments.some((segment) => SEQUENTIAL_FRAMES.includes(segment[1]));
  let at = 2;
  for (const segment of segments) {
    // The major version, which can only be 1.
    if (segment[1] === JFIF && tidy.toString('latin1', at + 4, at + 9) === 'JFIF\0') tidy[at + 9] = 1;
    // A sequential scan holds all 64 coefficients at full precision, whatever some cameras write.
    const coefficients = 5 + 2 * segment[4];
    if (segment[1] === START_OF_SCAN && isSequential && coefficients + 3 <= segment.length)
      tidy.set([0, 63, 0], at + coefficients);
    at += segment.length;
  }
  return tidy;
}
