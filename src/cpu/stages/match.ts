import {
  DAMPING_SHIFT,
  FIRM,
  GUESSES,
  LEAST_NOISE,
  LEAST_OWN_POINTS,
  LEAVING_PRICE,
  MOTION_FIELDS,
  MOTION_GREY_AFTER,
  MOTION_GREY_BEFORE,
  MOTION_MISMATCH,
  MOTION_SHIFT_X,
  MOTION_SHIFT_Y,
  MOTION_STATE,
  MOTION_X,
  MOTION_Y,
  PATCH_DUE,
  PATCH_FIELDS,
  PATCH_GUESS_X,
  PATCH_GUESS_Y,
  PATCH_SIDE,
  PATCH_X,
  PATCH_Y,
  REVIEW_NOISES,
  SUBPIXEL_SHIFT,
  SUBPIXELS,
  UNDER_REVIEW,
  WHOLE_SLACK,
  WIDE_SIDE,
} from '../../plan/motion-layout.js';
import type { Pass } from '../../plan/passes.js';
import type { RowsStep, Uses } from '../arrays.js';
import { magnitude } from '../distance.js';
import { Patch, rounded } from '../patch.js';
import { type ColorArrays, clamp } from '../sketch.js';

type MatchArrays = Uses<ColorArrays | 'lastSketch' | 'previous' | 'motions' | 'patches'>;

const patch = /* @__PURE__ */ new Patch();
/** Pairs of x and y: the prior, the four nearest parents, the camera, the region's last motion, and no motion. */
const guesses = /* @__PURE__ */ new Int32Array(2 * GUESSES);
/** The best vector so far, in subpixels; its mismatch; and that plus the price of leaving the prior. */
const best = { x: 0, y: 0, mismatch: 0, score: 0 };

/** The prior is a blend of the parents that roughly agree with the nearest. Returns whether all are firm and move alike. */
function guessFromParents(motions: Int32Array, pass: Pass, x: number, y: number): boolean {
  const { parentSide, parentColumns, parentRows, parentRecord } = pass;
  // In sixteenths of a parent, from the first one's middle.
  const across = (((16 * x) / parentSide) | 0) - 8;
  const down = (((16 * y) / parentSide) | 0) - 8;
  let isSettled = true;
  const nearest = ((across >> 3) & 1) + ((down >> 2) & 2);
  for (let corner = 0; corner < 4; corner++) {
    const row = clamp((down >> 4) + (corner >> 1), parentRows - 1);
    const at =
      (parentRecord + row * parentColumns + clamp((across >> 4) + (corner & 1), parentColumns - 1)) * MOTION_FIELDS;
    guesses[2 + 2 * corner] = motions[at + MOTION_X];
    guesses[3 + 2 * corner] = motions[at + MOTION_Y];
    isSettled &&= motions[at + MOTION_STATE] === FIRM;
  }
  const ownX = guesses[2 + 2 * nearest];
  const ownY = guesses[3 + 2 * nearest];
  let sumX = 128;
  let sumY = 128;
  for (let corner = 0; corner < 4; corner++) {
    const gapX = guesses[2 + 2 * corner] - ownX;
    const gapY = guesses[3 + 2 * corner] - ownY;
    const gap = magnitude(gapX) + magnitude(gapY);
    isSettled &&= gap <= SUBPIXELS;
    if (gap > SUBPIXELS + (parentSide >> 1)) continue;
    const weight = (corner & 1 ? across & 15 : 16 - (across & 15)) * (corner & 2 ? down & 15 : 16 - (down & 15));
    sumX += Math.imul(weight, gapX);
    sumY += Math.imul(weight, gapY);
  }
  guesses[0] = ownX + (sumX >> 8);
  guesses[1] = ownY + (sumY >> 8);
  guesses[10] = motions[MOTION_X];
  guesses[11] = motions[MOTION_Y];
  return isSettled;
}

/** Noise alone makes some vector match a flat patch better than the prior, so leaving that has a price. */
function tryVector(arrays: MatchArrays, noise: number, x: number, y: number): void {
  const distance = magnitude(rounded(x) - rounded(guesses[0])) + magnitude(rounded(y) - rounded(guesses[1]));
  const price = distance === 0 ? 0 : (Math.imul(patch.count, noise) * (LEAVING_PRICE + Math.min(distance, 32))) >> 9;
  if (price >= best.score || (rounded(x) === rounded(best.x) && rounded(y) === rounded(best.y))) return;
  const mismatch = patch.mismatch(arrays, rounded(x), rounded(y), best.score - price);
  if (mismatch + price >= best.score) return;
  best.x = x;
  best.y = y;
  best.mismatch = mismatch;
  best.score = mismatch + price;
}

/** Tries `side` x `side` whole vectors, `stride` pixels apart. */
function trySquare(arrays: MatchArrays, noise: number, x: number, y: number, side: number, stride: number): void {
  const reach = (side >> 1) * stride;
  for (let down = -reach; down <= reach; down += stride) {
    for (let across = -reach; across <= reach; across += stride)
      tryVector(arrays, noise, (rounded(x) + across) << SUBPIXEL_SHIFT, (rounded(y) + down) << SUBPIXEL_SHIFT);
  }
}

/** Whether the best vector's mean mismatch is over `limit` sixteenths. */
const exceeds = (limit: number): boolean => 16 * best.mismatch > Math.imul(limit, patch.count);

/** Tries the other guesses; then, for a poor match, all vectors within reach; then ever nearer neighbours of the best. */
function search(arrays: MatchArrays, { reach }: Pass, noise: number, good: number, poor: number): void {
  for (let at = 2; at < 2 * GUESSES; at += 2) tryVector(arrays, noise, guesses[at], guesses[at + 1]);
  const isPoor = exceeds(poor);
  if (isPoor && reach > 0) trySquare(arrays, noise, 0, 0, WIDE_SIDE, reach);
  if (reach > 0 && exceeds(poor)) trySquare(arrays, noise, guesses[0], guesses[1], WIDE_SIDE, 2);
  for (let stride = Math.max(reach >> 1, 4); isPoor && stride > 1; stride >>= 1) {
    if (exceeds(good)) trySquare(arrays, noise, best.x, best.y, 3, stride);
  }
  const { score } = best;
  if (exceeds(good)) trySquare(arrays, noise, best.x, best.y, 3, 1);
  if (exceeds(good) && best.score < score) trySquare(arrays, noise, best.x, best.y, 3, 1);
}

/** Sets the patch's rectangle and guesses. Returns whether its parents leave no doubt. */
function place({ motions, patches }: MatchArrays, pass: Pass, column: number, row: number): boolean {
  const { blockSide, lastWidth, lastHeight } = pass;
  if (blockSide > 0) {
    patch.left = column * blockSide;
    patch.top = row * blockSide;
    patch.width = Math.min(blockSide, lastWidth - patch.left);
    patch.height = Math.min(blockSide, lastHeight - patch.top);
    guesses[12] = guesses[13] = 0;
  } else {
    const at = row * PATCH_FIELDS;
    patch.width = patch.height = patches[at + PATCH_SIDE];
    patch.left = patches[at + PATCH_X] - (patch.width >> 1);
    patch.top = patches[at + PATCH_Y] - (patch.width >> 1);
    guesses[12] = patches[at + PATCH_GUESS_X];
    guesses[13] = patches[at + PATCH_GUESS_Y];
  }
  if (pass.firstRecord > 0)
    return guessFromParents(motions, pass, patch.left + (patch.width >> 1), patch.top + (patch.height >> 1));
  guesses.fill(0);
  return false;
}

const isWhole = (subpixels: number): boolean => ((subpixels + WHOLE_SLACK) & (SUBPIXELS - 1)) <= 2 * WHOLE_SLACK;

function matchPatch(arrays: MatchArrays, pass: Pass, column: number, row: number): void {
  const { motions, patches } = arrays;
  const isCamera = pass.firstRecord === 0;
  const isRegion = pass.blockSide === 0;
  const isSettled = place(arrays, pass, column, row) && isRegion;
  best.x = guesses[0];
  best.y = guesses[1];
  best.score = best.mismatch = patch.count = patch.greyBefore = patch.greyAfter = 0;
  if (!isSettled) {
    patch.gather(arrays, pass, isRegion ? row : -1, rounded(best.x), rounded(best.y));
    if (isRegion && patch.count < LEAST_OWN_POINTS) patch.gather(arrays, pass, -1, rounded(best.x), rounded(best.y));
    best.score = best.mismatch = patch.mismatch(arrays, rounded(best.x), rounded(best.y), 1 << 29);
  }
  const count = Math.max(patch.count, 1);

  // The camera's own search has nothing to go by but the mismatch of no motion.
  const usual = isCamera ? 0 : motions[MOTION_MISMATCH];
  const noise = isCamera ? Math.min((16 * best.mismatch) / count, pass.noise) >> 1 : usual + LEAST_NOISE;
  const good = isCamera ? 0 : (3 * Math.min(noise, pass.noise + LEAST_NOISE)) >> 1;
  if (exceeds(good)) search(arrays, pass, noise, good, isCamera ? 0 : 2 * usual + good);
  const isGood = !exceeds(good);
  if (!(isRegion && isGood)) patch.fit(arrays, best, ((patch.count * noise * noise) >> DAMPING_SHIFT) + 1);
  const movesWhole = isWhole(best.x) && isWhole(best.y);
  if (movesWhole) {
    best.x = rounded(best.x) << SUBPIXEL_SHIFT;
    best.y = rounded(best.y) << SUBPIXEL_SHIFT;
  }

  const to = (pass.firstRecord + row * pass.gridColumns + column) * MOTION_FIELDS;
  const isFirm = isGood && (movesWhole || !isRegion);
  const isDue =
    isRegion && (patches[row * PATCH_FIELDS + PATCH_DUE] !== 0 || exceeds(usual + REVIEW_NOISES * pass.noise));
  motions[to + MOTION_X] = best.x;
  motions[to + MOTION_Y] = best.y;
  motions[to + MOTION_SHIFT_X] = ((best.x + pass.dither) >> SUBPIXEL_SHIFT) + pass.lastLeft;
  motions[to + MOTION_SHIFT_Y] = ((best.y + pass.dither) >> SUBPIXEL_SHIFT) + pass.lastTop;
  motions[to + MOTION_STATE] = (isDue ? UNDER_REVIEW : 0) | (isFirm ? FIRM : 0);
  motions[to + MOTION_MISMATCH] = (16 * best.mismatch) / count;
  motions[to + MOTION_GREY_BEFORE] = (16 * patch.greyBefore) / count;
  motions[to + MOTION_GREY_AFTER] = (16 * patch.greyAfter) / count;
}

/** Finds where each block of one level, or each region, of the last frame has gone. It starts from the level above. */
export const match: RowsStep<keyof MatchArrays> = (arrays, pass, firstRow, endRow) => {
  for (let row = firstRow; row < endRow; row++) {
    for (let column = 0; column < pass.gridColumns; column++) matchPatch(arrays, pass, column, row);
  }
};
