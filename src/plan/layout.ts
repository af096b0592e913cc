// How labels, sums and centres are laid out. The shaders get these constants as generated WGSL.

export const MASKED = -1;
export const UNASSIGNED = -2;

/** A record of sums, for a cluster or a piece. One sum per channel starts at `SUM_COLOR`. */
export const SUM_COUNT = 0;
export const SUM_X = 1;
export const SUM_Y = 2;
/** Clusters only: the search's energy, and its largest colour distance. */
export const SUM_ENERGY = 3;
export const SUM_SPREAD = 4;
/** Pieces only, in the same slots: the cluster of the first sample, and the piece above it, else to its left. */
export const PIECE_CLUSTER = 3;
export const PIECE_BEFORE = 4;
export const SUM_COLOR = 5;

/** A centre: scaled x and y, spread, its label in the last frame, then the channels in groups of four. */
export const CENTER_SPREAD = 2;
export const CENTER_FOREBEAR = 3;
export const CENTER_COLOR = 4;

/** A border: two pieces, its length in sample edges, and the contrast summed along it. */
export const BORDER_FIELDS = 4;

/** Added to a and b, so that every feature lies in 0..2^15 - 1. */
export const CHROMA_BIAS = 16384;
/** A sample's energy is its distance (under 2^31) shifted by this, so 2^28 of them stay under 2^53. */
export const ENERGY_SHIFT = 7;
/** The Manhattan distance takes the squared offset shifted by this. */
export const PULL_SHIFT = 10;
/** Contrast is shifted by this and capped at 255, so a border sums 2^23 edges within 31 bits. */
export const CONTRAST_SHIFT = 4;
/** `hold` judges change in square tiles of this many samples a side. */
export const TILE = 4;
export const TILE_SHIFT = 2;
/** `lab` blurs only across differences from minus this up to this, in bytes. A power of two. */
export const BLUR_LIMIT = 128;
/** A tile's flags. `CHANGED` is for even frames, and the bit above it for odd ones. */
export const STILL = 1;
export const CHANGED = 2;
/** The tile's mean colour has changed by `cutDrift`: something new has moved in. */
export const REPLACED = 8;
