// Finds where each block of one level, or each region, of the last frame has gone. It starts from the level above.
// `params.lanes` threads take one patch. They share out its points and vectors, and all keep the same private state.
@group(0) @binding(18) var<storage, read> patches: array<i32>;

// Each point's place in this frame's window, its grey, and 0 if it is unused, 1 if it is used, 2 if it is the region's own.
var<workgroup> patchPoints: array<vec4i, WORKGROUP_POINTS>;
// For `fit`: each point's error, its two slopes, and its grey in this frame.
var<workgroup> slopes: array<vec4i, WORKGROUP_POINTS>;
var<workgroup> partialSums: array<i32, WORKGROUP>;
// 128 times a score, plus its candidate.
var<workgroup> scores: array<i32, WORKGROUP>;

// This thread among its patch's, the first of those in the workgroup, and the patch's points there.
var<private> lane: i32;
var<private> firstThread: i32;
var<private> firstSlot: i32;
var<private> endSlot: i32;
// The prior, the four nearest parents, the camera, the region's last motion, and no motion.
var<private> guesses: array<vec2i, GUESSES>;
var<private> leastKind: i32;
var<private> pointCount: i32;
// Mean mismatches, in sixteenths: the camera's, that of noise, and the limits of a good match and a poor one.
var<private> usual: i32;
var<private> noiseLevel: i32;
var<private> good: i32;
var<private> poor: i32;
// The best vector so far, in subpixels, and its mismatch plus the price of leaving the prior.
var<private> best: vec2i;
var<private> bestScore: i32;

fn rounded(subpixels: vec2i) -> vec2i {
  return (subpixels + SUBPIXELS / 2) >> vec2u(SUBPIXEL_SHIFT);
}

fn greyOf(color: i32) -> i32 {
  return (color & 255) + ((color >> 8) & 255) + ((color >> 16) & 255);
}

fn taxicab(gap: vec2i) -> i32 {
  return abs(gap.x) + abs(gap.y);
}

fn vectorOf(record: i32) -> vec2i {
  return vec2i(motionField(record, MOTION_X), motionField(record, MOTION_Y));
}

// The prior is a blend of the parents that roughly agree with the nearest. Returns whether all are firm and move alike.
fn guessFromParents(middle: vec2i) -> bool {
  // In sixteenths of a parent, from the first one's middle.
  let position = 16 * middle / params.parentSide - 8;
  let first = position >> vec2u(4);
  let own = vectorOf(parentAt(first, ((position.x >> 3) & 1) + ((position.y >> 2) & 2)));
  var sum = vec2i(128);
  var isSettled = true;
  for (var corner = 0; corner < 4; corner++) {
    let parent = parentAt(first, corner);
    guesses[1 + corner] = vectorOf(parent);
    let gap = vectorOf(parent) - own;
    let weights = select(16 - (position & vec2i(15)), position & vec2i(15), (vec2i(corner) & vec2i(1, 2)) != vec2i(0));
    sum += select(vec2i(0), weights.x * weights.y * gap, taxicab(gap) <= SUBPIXELS + params.parentSide / 2);
    isSettled = isSettled && motionField(parent, MOTION_STATE) == FIRM && taxicab(gap) <= SUBPIXELS;
  }
  guesses[0] = own + (sum >> vec2u(8));
  guesses[5] = vectorOf(0);
  return isSettled;
}

// One of the points that are spread over a rectangle. It is used if it is no repeat, and stays in view under the prior.
fn gatherPoint(index: vec2i, corner: vec2i, size: vec2i, region: i32) -> vec4i {
  let shift = vec2u(u32(params.lastShift));
  let point = (corner + (2 * index + 1) * size / (2 * params.points)) >> shift;
  let before = select((corner + (2 * index - 1) * size / (2 * params.points)) >> shift, vec2i(-1), index == vec2i(0));
  let lastPlace = pointAt(point, params.lastShift, lastSize());
  let moved = lastPlace + lastCorner() + rounded(best);
  let isInside = all(min(point, moved) >= vec2i(0)) && all((point << shift) < lastSize()) && all(moved < windowSize());
  if (any(point == before) || !isInside || lastColorOf(point) == MASKED || isMasked(pixelAt(moved))) {
    return vec4i(0);
  }
  return vec4i(lastPlace + lastCorner(), greyOf(lastColorOf(point)), 1 + i32(lastRegionAt(lastPlace) == region));
}

// Noise alone makes some vector match a flat patch better than the prior, so leaving that has a price.
fn priceOf(vector: vec2i) -> i32 {
  let gap = taxicab(rounded(vector) - rounded(guesses[0]));
  return select((pointCount * noiseLevel * (LEAVING_PRICE + min(gap, 32))) >> 9, 0, gap == 0);
}

// Whether the best vector's mean mismatch is over `limit` sixteenths.
fn exceeds(limit: i32) -> bool {
  return 16 * (bestScore - priceOf(best)) > limit * pointCount;
}

// With `stride` 0 a guess, else a whole vector of a square around `middle`.
fn candidate(index: i32, middle: vec2i, side: i32, stride: i32) -> vec2i {
  let offset = (vec2i(index % side, index / side) - side / 2) * stride;
  return select((rounded(middle) + offset) * SUBPIXELS, guesses[index % GUESSES], stride == 0);
}

// Keeps the first of `count` candidates that beats the best. All threads must call it, wanted or not.
fn tryVectors(isWanted: bool, count: i32, middle: vec2i, side: i32, stride: i32) {
  let slices = clamp(params.lanes / count, 1, 16);
  var sum = 0;
  var least = 0x7fffffff;
  for (var job = lane; isWanted && job < count * slices; job += params.lanes) {
    let vector = candidate(job % count, middle, side, stride);
    sum = select(0, priceOf(vector), job < count);
    for (var at = firstSlot + job / count; at < endSlot; at += slices) {
      let point = patchPoints[at];
      if (point.w >= leastKind) {
        let color = colorAt(point.xy + rounded(vector));
        sum += select(min(abs(greyOf(color) - point.z), MOST_MISMATCH), MOST_MISMATCH / 4, color == MASKED);
      }
    }
    least = min(least, 128 * sum + job);
  }
  partialSums[firstThread + lane] = sum;
  workgroupBarrier();
  for (var part = 1; isWanted && lane < count && part < slices; part++) {
    least += 128 * partialSums[firstThread + part * count + lane];
  }
  scores[firstThread + lane] = least;
  workgroupBarrier();
  least = 0x7fffffff;
  for (var other = 0; isWanted && other < min(count, params.lanes); other++) {
    least = min(least, scores[firstThread + other]);
  }
  if (isWanted && least / 128 < bestScore) {
    bestScore = least / 128;
    best = candidate(least % 128, middle, side, stride);
  }
}

// The camera's mismatch stands for the noise. Its own search has nothing to go by but the mismatch of no motion.
fn setLimits() {
  if (params.firstRecord == 0) {
    noiseLevel = min(16 * bestScore / max(pointCount, 1), params.noise) / 2;
    return;
  }
  usual = motionField(0, MOTION_MISMATCH);
  noiseLevel = usual + LEAST_NOISE;
  good = 3 * min(noiseLevel, params.noise + LEAST_NOISE) / 2;
  poor = 2 * usual + good;
}

// Tries the prior and the other guesses; then, for a poor match, all vectors within reach; then ever nearer neighbours of
// the best. It is one loop because compilers inline each call of `tryVectors`.
fn search() {
  let firstStride = max(params.reach / 2, 4);
  var wasPoor = false;
  for (var turn = 0; turn < 6 + firstLeadingBit(firstStride); turn++) {
    let isWide = turn == 2 || turn == 3;
    if (isWide && params.reach == 0) {
      continue;
    }
    var middle = best;
    var side = 3;
    var stride = max(firstStride >> u32(max(turn - 4, 0)), 1);
    var isWanted = exceeds(good) && (wasPoor || stride == 1);
    if (turn < 2) {
      stride = 0;
      isWanted = exceeds(good);
    } else if (isWide) {
      middle = select(guesses[0], vec2i(0), turn == 2);
      side = WIDE_SIDE;
      stride = select(2, params.reach, turn == 2);
      isWanted = exceeds(poor);
    }
    tryVectors(isWanted, select(side * side, select(GUESSES, 1, turn == 0), turn < 2), middle, side, stride);
    if (turn == 0) {
      setLimits();
    }
    wasPoor = wasPoor || (turn == 1 && exceeds(poor));
  }
}

fn slopesAt(point: vec4i) -> vec4i {
  // The middle, then right, left, below and above.
  var greys: array<i32, 5>;
  var masked = 0;
  for (var index = 0; index < 5; index++) {
    let color = colorAt(point.xy + rounded(best) + vec2i(i32(index == 1) - i32(index == 2), i32(index == 3) - i32(index == 4)));
    greys[index] = select(greyOf(color), point.z, color == MASKED);
    masked |= color;
  }
  let found = vec3i(point.z - greys[0], greys[1] - greys[2], greys[3] - greys[4]);
  return vec4i(select(found, vec3i(0), abs(found.x) >= MOST_MISMATCH || masked < 0), greys[0]);
}

// One step of Lucas and Kanade, along each axis, for the part of a pixel beyond the best vector. Damping holds a flat
// patch to the fraction that it has. Sums stay under 2^29. Returns the sums of grey in the two frames.
fn fit() -> vec2i {
  var pull = vec2i(0);
  var energy = vec2i(0);
  var shear = 0;
  var greys = vec2i(0);
  for (var at = firstSlot; at < endSlot; at++) {
    if (patchPoints[at].w >= leastKind) {
      let terms = slopes[at];
      pull += terms.x * terms.yz;
      energy += terms.yz * terms.yz;
      shear += terms.y * terms.z;
      greys += vec2i(patchPoints[at].z, terms.w);
    }
  }
  let damping = ((pointCount * noiseLevel * noiseLevel) >> DAMPING_SHIFT) + 1;
  let whole = rounded(best) * SUBPIXELS;
  pull = 2 * SUBPIXELS * pull + damping * (best - whole);
  energy += abs(shear) + damping;
  best = whole + sign(pull) * min((abs(pull) + energy / 2) / energy, vec2i(3 * SUBPIXELS / 4));
  return greys;
}

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  lane = i32(invocation.local) % params.lanes;
  firstThread = i32(invocation.local) - lane;
  let slots = params.points * params.points;
  firstSlot = firstThread / params.lanes * slots;
  endSlot = firstSlot + slots;
  let item = min(itemOf(invocation), params.items - 1) / params.lanes;
  let isRegion = params.blockSide == 0;
  var corner = placeOf(item) * params.blockSide;
  var size = min(vec2i(params.blockSide), lastSize() - corner);
  let own = item * PATCH_FIELDS;
  if (isRegion) {
    size = vec2i(patches[own + PATCH_SIDE]);
    corner = vec2i(patches[own + PATCH_X], patches[own + PATCH_Y]) - size / 2;
    guesses[6] = vec2i(patches[own + PATCH_GUESS_X], patches[own + PATCH_GUESS_Y]);
  }
  let isSettled = params.firstRecord > 0 && guessFromParents(corner + size / 2) && isRegion;
  best = guesses[0];

  for (var at = lane; at < slots && !isSettled; at += params.lanes) {
    patchPoints[firstSlot + at] = gatherPoint(vec2i(at % params.points, at / params.points), corner, size, select(-2, item, isRegion));
  }
  workgroupBarrier();
  var counts = vec2i(0);
  for (var at = firstSlot; at < endSlot && !isSettled; at++) {
    counts += vec2i(vec2i(patchPoints[at].w) >= vec2i(1, 2));
  }
  leastKind = select(1, 2, counts.y >= LEAST_OWN_POINTS);
  pointCount = counts[leastKind - 1];
  bestScore = select(1 << 24, 0, isSettled);
  search();
  let isGood = !exceeds(good);
  let isDue = isRegion && (patches[own + PATCH_DUE] != 0 || exceeds(usual + REVIEW_NOISES * params.noise));
  let mismatch = bestScore - priceOf(best);
  let isFitted = !(isRegion && isGood);
  for (var at = firstSlot + lane; at < endSlot && isFitted; at += params.lanes) {
    if (patchPoints[at].w >= leastKind) {
      slopes[at] = slopesAt(patchPoints[at]);
    }
  }
  workgroupBarrier();
  if (lane > 0 || itemOf(invocation) >= params.items) {
    return;
  }
  var greys = vec2i(0);
  if (isFitted) {
    greys = fit();
  }

  let to = (params.firstRecord + item) * MOTION_FIELDS;
  let isWhole = all(abs(best - rounded(best) * SUBPIXELS) <= vec2i(WHOLE_SLACK));
  best = select(best, rounded(best) * SUBPIXELS, isWhole);
  let shift = ((best + params.dither) >> vec2u(SUBPIXEL_SHIFT)) + lastCorner();
  let means = 16 * vec3i(mismatch, greys) / max(pointCount, 1);
  motions[to + MOTION_X] = best.x;
  motions[to + MOTION_Y] = best.y;
  motions[to + MOTION_SHIFT_X] = shift.x;
  motions[to + MOTION_SHIFT_Y] = shift.y;
  motions[to + MOTION_STATE] = select(0, UNDER_REVIEW, isDue) | select(0, FIRM, isGood && (isWhole || !isRegion));
  motions[to + MOTION_MISMATCH] = means.x;
  motions[to + MOTION_GREY_BEFORE] = means.y;
  motions[to + MOTION_GREY_AFTER] = means.z;
}
