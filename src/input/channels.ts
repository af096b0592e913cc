import { complaint, kindOf } from '../base/errors.js';
import { isVolume, type SampleOptions } from '../base/options.js';
import { type CheckedImage, isBytes } from './raw-image.js';

/** What an image's channels mean. */
export interface ChannelRoles {
  /** Data, not grey or sRGB. */
  raw: boolean;
  /** The channels that are not alpha. */
  bands: number;
  /** The alpha channel is known to hide nothing. */
  isOpaque: boolean;
}

const FULL_SCALE: Record<string, number> = { Uint8Array: 255, Uint16Array: 65535, Float32Array: 1, Float64Array: 1 };

/** A last channel that is at full scale everywhere holds no data to lose. */
function endsOpaque({ data, channels }: CheckedImage): boolean {
  const opaque = FULL_SCALE[kindOf(data)];
  for (let at = channels - 1; at < data.length; at += channels) if (data[at] !== opaque) return false;
  return true;
}

export function rolesOf(image: CheckedImage, { colorSpace }: SampleOptions): ChannelRoles {
  if (colorSpace === 'raw') return { raw: true, bands: image.channels, isOpaque: false };
  const { data, channels, alpha } = image;
  const isImageData = channels === 4 && isBytes(data);
  const isOpaque = (alpha ?? (channels === 2 || channels === 4)) && !isImageData && endsOpaque(image);
  const bands = channels - +(alpha ?? (isImageData || isOpaque));
  const canBeColor = bands === 1 || bands === 3;
  if (colorSpace && !canBeColor) {
    const hint = bands <= 4 ? ', unless the image has alpha: true' : '';
    throw new RangeError(complaint('colorSpace', `'raw' for ${bands} channels of data${hint}`, colorSpace));
  }
  // The one channel of a scan or a stack is a measurement, not a shade of sRGB.
  const space = colorSpace ?? image.colorSpace ?? (bands === 1 && isVolume(image) ? 'raw' : 'lab');
  return { raw: !canBeColor || space === 'raw', bands, isOpaque };
}
