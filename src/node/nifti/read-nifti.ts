// Loaded only when a NIfTI file is met.

import { isVolume, pixelCount } from '../../base/options.js';
import type { Samples } from '../../base/types.js';
import { type CheckedImage, newSamples } from '../../input/raw-image.js';
import { chooseBands, describeBands, seriesRoles } from '../bands.js';
import { damaged, type OpenFile, throwDamaged } from '../image-file.js';
import { checkLevel, type Reader } from '../reader.js';
import { type SampleArray, swapBytes, viewSamples } from '../stored-samples.js';
import type { ReadOptions } from '../types.js';
import { isGzip, readParts } from './bytes.js';
import { type NiftiHeader, readNiftiHeader } from './header.js';

const volumeBytes = (header: NiftiHeader): number => (pixelCount(header) * header.roles.length * header.bits) / 8;
const endOf = (header: NiftiHeader): number =>
  header.dataOffset + volumeBytes(header) * header.times * header.components;
const endsEarly = (): Error => damaged('its voxels end early');

/** The narrowest array that loses nothing: a CT stays 16-bit under its whole slope and intercept. */
function scaledArray(stored: Samples, { kind, bits, slope, intercept }: NiftiHeader): SampleArray {
  if (kind !== 'float' && Number.isInteger(slope) && Number.isInteger(intercept)) {
    let [least, most] = [stored[0], stored[0]];
    for (let at = 1; at < stored.length; at++) {
      if (stored[at] < least) least = stored[at];
      if (stored[at] > most) most = stored[at];
    }
    const ends = [least * slope + intercept, most * slope + intercept];
    const fitting = [Int16Array, Uint16Array, Int32Array].find((Kind) => ends.every((end) => Kind.of(end)[0] === end));
    return fitting ?? Float64Array;
  }
  return bits <= 16 || stored instanceof Float32Array ? Float32Array : Float64Array;
}

/** May overwrite `stored`. */
function scale(stored: Samples, header: NiftiHeader): Samples {
  const { slope, intercept } = header;
  if (slope === 1 && intercept === 0) return stored;
  const Scaled = scaledArray(stored, header);
  const scaled =
    Scaled.BYTES_PER_ELEMENT === stored.BYTES_PER_ELEMENT
      ? new Scaled(stored.buffer, stored.byteOffset, stored.length)
      : new Scaled(stored.length);
  for (let at = 0; at < stored.length; at++) scaled[at] = stored[at] * slope + intercept;
  return scaled;
}

/** The stored values of the bands `chosen`, which count from 0 through a voxel's samples, components, then times. */
async function readBands(file: OpenFile, header: NiftiHeader, chosen: number[]): Promise<Samples> {
  const { roles, components, times, dataOffset } = header;
  const volumeOf = (band: number): number => {
    const index = Math.floor(band / roles.length);
    return (index % components) * times + Math.floor(index / components);
  };
  const volumes = [...new Set(chosen.map(volumeOf))];
  const size = volumeBytes(header);
  const parts = volumes.map((volume) => ({ offset: dataOffset + volume * size, bytes: new Uint8Array(size) }));
  if ((await readParts(file, parts, endOf(header))) < endOf(header)) throw endsEarly();
  const stored = parts.map(({ bytes }) => {
    if (!header.isLittleEndian) swapBytes(bytes, header.bits);
    return viewSamples(bytes, header);
  });
  if (volumes.length === 1 && chosen.map((band) => band % roles.length).join() === [...roles.keys()].join())
    return stored[0];
  const data = newSamples(stored[0], pixelCount(header) * chosen.length);
  for (const [channel, band] of chosen.entries()) {
    const samples = stored[volumes.indexOf(volumeOf(band))];
    for (let from = band % roles.length, to = channel; to < data.length; from += roles.length, to += chosen.length)
      data[to] = samples[from];
  }
  return data;
}

export async function openNifti(file: OpenFile, { bands, level }: ReadOptions): Promise<Reader> {
  const header = await readNiftiHeader(file).catch(throwDamaged);
  const { width, height, depth, spacing, spacingUnit, affine } = header;
  const levels = [{ width, height }];
  checkLevel(levels, level);
  const roles = seriesRoles(header.roles, header.components, header.times, bands);
  const chosen = chooseBands(roles, bands);
  if (!isGzip(await file.read(0, 2)) && file.size < endOf(header)) throw endsEarly();
  return {
    header: { width, height, depth, bands: chosen.length, format: 'nifti', levels },
    placement: { affine, ...(spacingUnit && { spacingUnit }) },
    orientation: 1,
    read: async (): Promise<CheckedImage> => ({
      data: scale(await readBands(file, header, chosen).catch(throwDamaged), header),
      width,
      height,
      ...(isVolume(header) && { depth }),
      ...(spacing && { spacing }),
      channels: chosen.length,
      ...describeBands(chosen.map((band) => roles[band])),
    }),
  };
}
