/** The linear table has this many entries per 8-bit level, so deeper samples keep 12 bits. */
export const LINEAR_SUBSTEPS = 16;
export const LINEAR_ENTRIES = 255 * LINEAR_SUBSTEPS + 1;

/** sRGB to XYZ over the D65 white, in units of 2^-14. Each row sums to 2^14, so grey has no chroma. */
export const X_RED = 7110;
export const X_GREEN = 6164;
export const X_BLUE = 3110;
export const Y_RED = 3484;
export const Y_GREEN = 11717;
export const Y_BLUE = 1183;
export const Z_RED = 291;
export const Z_GREEN = 1793;
export const Z_BLUE = 14300;

/** Entry `index` of the tables before rounding. None lies near a tie, so every engine rounds alike. */
export function exactEntry(index: number): number {
  if (index < LINEAR_ENTRIES) {
    const level = index / (LINEAR_ENTRIES - 1);
    return 65535 * (level <= 0.04045 ? level / 12.92 : ((level + 0.055) / 1.055) ** 2.4);
  }
  const light = (index - LINEAR_ENTRIES) / 65535;
  return 65536 * (light > 216 / 24389 ? Math.cbrt(light) - 16 / 116 : (light * 24389) / (27 * 116));
}

/**
 * sRGB level to 16-bit linear light; then, from `LINEAR_ENTRIES` on, light to CIE's f less f(0).
 * A constant, so that engines compile its address into the hot loops. `fillTables` must run first.
 */
export const TABLES = /* @__PURE__ */ new Uint16Array(LINEAR_ENTRIES + 65536);

export function fillTables(): Uint16Array {
  for (let index = TABLES[TABLES.length - 1] ? TABLES.length : 0; index < TABLES.length; index++) {
    TABLES[index] = exactEntry(index) + 0.5;
  }
  return TABLES;
}
