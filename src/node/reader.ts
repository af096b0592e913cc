import { checkInteger } from '../base/errors.js';
import type { Window } from '../base/types.js';
import type { CheckedImage } from '../input/raw-image.js';
import type { Georeferencing, ImageHeader, LevelSize, Placement } from './types.js';

/** Of the pixels as stored, at full size. */
export interface StoredPlacement extends Placement {
  /** The coordinate system of a file that has no transform of its own. A world file may give one. */
  system?: Omit<Georeferencing, 'transform'>;
}

/** A file of any format, whose header has been read and checked. */
export interface Reader {
  header: Omit<ImageHeader, keyof Placement | 'readsByWindows'>;
  placement: StoredPlacement;
  /** The turn that reading makes, as in EXIF. */
  orientation: number;
  read(): Promise<CheckedImage>;
  /** Only if a window can be decoded alone. */
  readWindow?: ((window: Window) => Promise<CheckedImage>) | undefined;
}

export function checkLevel(levels: readonly LevelSize[], level = 0): number {
  const count = levels.length === 1 ? 'no pyramid' : `${levels.length} levels`;
  return checkInteger(`level, in a file with ${count},`, level, 0, levels.length - 1);
}
