// Each sample on a border weighs its region against the one that holds most of its neighbours.
const DOUBLINGS = 0u;

// On a level finer than the lattice, a cell's colour is its pixel's.
fn colorAt(place: vec2i, group: i32) -> vec4i {
  if (params.step < (1i << u32(params.shift))) {
    return toFeature(loadLevels(pixelAt(place), group));
  }
  return feature(sampleAt(place), group);
}

// `votes` are those of its own slice.
fn costIn(region: i32, place: vec2i, votes: i32) -> i32 {
  let scale = vec3i(params.regionScaleX, params.regionScaleY, params.regionScaleZ);
  var cost = spaceGap(vec3i(place * params.step, slice) * scale, centerOf(region)) - votes * params.smoothness;
  for (var group = 0; group < params.groups; group++) {
    cost += colorGap(colorAt(place, group), centerOf(region), group);
  }
  return cost;
}

// In a volume: how many more of the 3 x 3 cells in each adjacent slice are in one region than in another.
fn adjacentLead(place: vec2i, one: i32, other: i32) -> i32 {
  var lead = 0;
  for (var z = slice - 1; z <= slice + 1; z += 2) {
    for (var cell = 0; cell < 9 && isSlice(z); cell++) {
      let region = draftedIn(z, place + vec2i(cell % 3, cell / 3) - 1);
      lead += i32(region == one) - i32(region == other);
    }
  }
  return lead;
}

fn votesFor(region: i32, ring: ptr<function, array<i32, 8>>) -> i32 {
  var votes = 0;
  for (var neighbor = 0; neighbor < 8; neighbor++) {
    votes += i32((*ring)[neighbor] == region);
  }
  return votes;
}

fn chooseSide(place: vec2i, own: i32) -> i32 {
  var ring = draftedRing(place);
  var chosen = STAYS;
  var most = 0;
  for (var side = 0; side < 4 && own != MASKED; side++) {
    let rival = ring[2 * side];
    if (rival != own && rival != MASKED) {
      let votes = votesFor(rival, &ring);
      chosen = select(chosen, side, votes > most);
      most = max(most, votes);
    }
  }
  if (chosen == STAYS) {
    return STAYS;
  }
  // In a video, a firm region keeps its samples, and any other has a margin for those that it brought along.
  let isFirm = (centers[centerOf(own)][CENTER_SHIFT] & params.warm) != 0;
  let isSettled = params.faintGap != 0 && params.levelLanes == 1 && colorGap(colorAt(place, 0), centerOf(own), 0) <= params.faintGap;
  if (isFirm || isSettled) {
    return STAYS;
  }
  let rival = ring[2 * chosen];
  var balance = costIn(rival, place, most) - costIn(own, place, votesFor(own, &ring));
  if (params.margin != 0 && (clusters[sampleAt(place)] & LOOSE_BITS) == 0) {
    balance += params.margin;
  }
  if (params.depth > 1 && balance < CLOSE_VOTES * params.smoothness) {
    balance += (adjacentLead(place, own, rival) * params.sliceWeight * params.smoothness) >> SLICE_SHIFT;
  }
  return select(STAYS, chosen, balance < 0);
}
