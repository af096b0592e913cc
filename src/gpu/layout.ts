// Layouts that only the GPU has. The shaders get these constants as generated WGSL.

/** Words of the control buffer. Energies take two. */
export const CONTROL_PIECES = 0;
export const CONTROL_BORDERS = 1;
export const CONTROL_REGIONS = 2;
export const CONTROL_CUT_TILES = 3;
export const CONTROL_CONVERGED = 4;
export const CONTROL_ENERGY = 5;
export const CONTROL_LAST_ENERGY = 7;
export const CONTROL_FIRST_ENERGY = 9;
export const CONTROL_CHANGED_TILES = 11;
export const CONTROL_BORDER_LOST = 12;
export const CONTROL_WORDS = 13;

/** Slots that a border may try. At the table's fullest, each further one is needed about 0.6 times as often. */
export const MOST_PROBES = 256;

/** Words of marks that share one count. */
export const CHUNK_WORDS = 16;
