// The records and limits of the stages that follow motion. The shaders get these constants as generated WGSL.

/** Motion is in these parts of a pixel. */
export const SUBPIXEL_SHIFT = 4;
export const SUBPIXELS = 16;

/** A record of `motions`. The camera's is the first, then come the blocks from coarse to fine, then the regions. */
export const MOTION_X = 0;
export const MOTION_Y = 1;
/** The whole pixels by which the labels move, from the last frame's window to this one's. */
export const MOTION_SHIFT_X = 2;
export const MOTION_SHIFT_Y = 3;
export const MOTION_STATE = 4;
/** Means over the patch's points, in sixteenths of a grey: the mismatch that is left, and the grey in each frame. */
export const MOTION_MISMATCH = 5;
export const MOTION_GREY_BEFORE = 6;
export const MOTION_GREY_AFTER = 7;
export const MOTION_FIELDS = 8;

/** Flags of a state. A firm patch looks as it did, but for noise; a firm region has also moved by whole pixels. */
export const FIRM = 1;
export const UNDER_REVIEW = 2;

/** A record of `patches`, for a region of the last frame: its centroid, its side, its motion then, and whether it is due for review. */
export const PATCH_X = 0;
export const PATCH_Y = 1;
export const PATCH_SIDE = 2;
export const PATCH_GUESS_X = 3;
export const PATCH_GUESS_Y = 4;
export const PATCH_DUE = 5;
export const PATCH_FIELDS = 6;

/** Points each way in a patch, at most. */
export const MOST_POINTS = 12;
/** The points of all the patches that share a workgroup. */
export const WORKGROUP_POINTS = 400;
/** A region with fewer points than this is matched with those around it. */
export const LEAST_OWN_POINTS = 8;
/** Grey is red plus green plus blue. One point's mismatch counts up to this, and one that lands on a masked pixel a quarter of it. */
export const MOST_MISMATCH = 96;
/** A wide search tries this many vectors each way. */
export const WIDE_SIDE = 11;
/** Vectors that a patch takes from the level above and from the last frame. */
export const GUESSES = 8;
/** Leaving the prior costs this many 32nds of the noise, and one more for each pixel, up to 32. */
export const LEAVING_PRICE = 12;
/** Added to the noise, for the rounding of bytes. */
export const LEAST_NOISE = 8;
/** The subpixel fit is damped by the squared noise, shifted by this. */
export const DAMPING_SHIFT = 6;
/** Motion within this many subpixels of whole pixels is taken as whole, or noise would shake a still scene. */
export const WHOLE_SLACK = 2;

/** A region whose mismatch exceeds the camera's by this many times the noise is reviewed. */
export const REVIEW_NOISES = 4;
/** Where two regions move onto one sample, that which moves against the camera is likelier in front, by this mismatch. */
export const FRONT_BONUS = 16;
/** More than any change of colour. */
export const UNCOVERED_COST = 1024;
/** Blocks whose shifts differ by no more than this find the same regions. */
export const LIKE_BLOCKS = 2;
/** A sample is altered if its colour changes by a pass's `outlier`, plus this many times the camera's mismatch. */
export const ALTERED_MISMATCHES = 3;

/** A carried sample is 1 plus its old region, shifted by this, plus flags: no region moved here; its colour has changed. */
export const CARRIED_SHIFT = 2;
export const UNCOVERED = 1;
export const ALTERED = 2;
/** `divide` hashes a subcluster with an origin. A clash between neighbours would only leave two pieces joined. */
export const SUBCLUSTER_HASH = 0x1e3779b1;
