// How labels, sums and centres are laid out. The shaders get these constants as generated WGSL.

export const MASKED = -1;
export const UNASSIGNED = -2;
/** Below any lead or gap that it is compared with. */
export const NEVER = -(2 ** 28);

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
/** In a volume, which has neither VLFeat's energy nor a video's clusters. */
export const SUM_Z = 3;
/** Only VLFeat needs the piece before. The others sum the difference in lightness from each sample to the one on its right. */
export const PIECE_TEXTURE = 4;
export const SUM_COLOR = 5;
export const sumStride = (channels: number): number => SUM_COLOR + channels;

/** A centre: scaled x and y, spread, its region in the last frame, then the channels in groups of four. */
export const CENTER_SPREAD = 2;
/** A merged region has no spread. In a video it has its shift there: 15 bits of x, 16 of y, and 1 if it is firm. */
export const CENTER_SHIFT = 2;
export const CENTER_ORIGIN = 3;
/** A volume has no last frame, and has its scaled z there. */
export const CENTER_Z = 3;
export const CENTER_COLOR = 4;
export const centerStride = ({ groups }: { groups: number }): number => CENTER_COLOR + 4 * groups;

/** A border: two pieces, its length in sample edges, and the contrast summed along it. */
export const BORDER_FIELDS = 4;
/** A planar graph has fewer borders than this, so the GPU's hash table of them is at most 3/4 full. A volume's has no such bound. */
export const BORDERS_PER_PIECE = 3;
export const SLOTS_PER_PIECE = 4;
/** On the GPU an edge is its sample, shifted by this, plus its axis. */
export const edgeBits = ({ depth }: { depth: number }): number => (depth > 1 ? 2 : 1);
/** Slots that a border may try. At the table's fullest, each further one is needed about 0.6 times as often. */
export const MOST_PROBES = 256;

/** A job's counters, each as wide as a sum. */
export const COUNT_PIECES = 0;
export const COUNT_BORDERS = 1;
export const COUNT_REGIONS = 2;
/** Of the tiles that `hold` looked at, those that are not still. */
export const COUNT_CHANGED_TILES = 3;
/** VLFeat's stopping test. */
export const CONVERGED = 4;
export const ENERGY = 5;
export const LAST_ENERGY = 6;
export const FIRST_ENERGY = 7;
/** On the CPU only. */
export const COUNT_DISTANCES = 8;
/** On the GPU only: a border found no slot. */
export const BORDER_LOST = 9;
export const COUNTERS = 10;

/** Bands of rows that the CPU splits a pass into, at most. */
export const MOST_BANDS = 256;

/** Threads in a workgroup: the most that compatibility mode allows. */
export const WORKGROUP = 128;

/** The GPU numbers things by marking bits. This many words of them share one count. */
export const CHUNK_WORDS = 16;
export const chunksFor = (bits: number): number => Math.ceil(bits / (32 * CHUNK_WORDS));
export const markWords = (bits: number): number => (CHUNK_WORDS + 1) * chunksFor(bits);

/** `convert`: the numbers that scale one channel, and the level of an opaque alpha. */
export const SCALING_FIELDS = 3;
export const OPAQUE_LEVEL = 4080;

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
/** To `lab`, two colours are alike if they differ by from minus this up to this, in bytes. A power of two. */
export const LIKE_LIMIT = 64;
/** It looks at eight pixels this many lattice steps around a block. A line crosses two of them, and an edge cuts off three. */
export const AROUND_STEPS = 2;
export const MOST_UNLIKE_AROUND = 2;
/** `outliers` numbers a cluster's subclusters from this many times the cluster. */
export const SUBCLUSTERS = 8;

/** `expand`: along one axis, the weights of a cell's own parent, the one that it faces and the one behind. Their products sum to 2^VOTE_SHIFT. */
export const OWN_VOTE = 15;
export const NEAR_VOTE = 12;
export const FAR_VOTE = 5;
export const VOTE_SHIFT = 10;
/** In a volume, the cells of an adjacent slice vote too, with a weight of up to 1 in these fractions. */
export const SLICE_SHIFT = 3;
export const SLICE_WEIGHT = 1 << SLICE_SHIFT;
/** They are asked only about a move that pays, or falls short by less than this many votes. Most fall further short. */
export const CLOSE_VOTES = 3;
/** Bits for a cell's eight neighbours go clockwise from the right one; these are the four that share a side. */
export const SIDE_BITS = 0x55;
/** Bits for the 3 x 3 x 3 cells around one go in raster order. These are its six sides, the first column, and the first row. */
export const CUBE_SIDES = 0x415410;
export const CUBE_LEFT = 0x1249249;
export const CUBE_TOP = 0x1c0e07;
/** Moves are tried this many times, since one that would split its region may not once its neighbours have moved. */
export const MOVE_ROUNDS = 2;
/** The GPU makes the moves in windows that overlap, by as far as one move can bear on another. */
export const WINDOW_WIDTH = 64;
export const WINDOW_HEIGHT = 32;
export const HALO_WIDTH = 4 * MOVE_ROUNDS;
export const HALO_HEIGHT = 2 * MOVE_ROUNDS;
/** The CPU lists them: a count, a move for every second cell of a row, and one spare. */
export const moveListLength = (width: number): number => ((width + 1) >> 1) + 2;

/** The flags of a carried sample, which say that its old region has no hold on it. */
export const LOOSE_BITS = 3;

/** A tile's flags. `CHANGED` is for even frames, and the bit above it for odd ones. */
export const STILL = 1;
export const CHANGED = 2;
/** The tile's mean colour has changed by `replacedDrift`: something new has moved in. */
export const REPLACED = 8;
