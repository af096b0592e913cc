// Each sample on a border weighs its region against the one that holds most of its neighbours.
const DOUBLINGS = 0u;

fn costIn(region: i32, place: vec2i, votes: i32) -> i32 {
  let scale = vec3i(params.regionScaleX, params.regionScaleY, params.regionScaleZ);
  var cost = spaceGap(toPixels(place) * scale, centerOf(region)) - votes * params.smoothness;
  for (var z = slice - 1; z <= slice + 1; z += 2) {
    if (isSlice(z) && draftedIn(z, place) == region) {
      cost -= params.sliceVotes * params.smoothness;
    }
  }
  for (var group = 0; group < params.groups; group++) {
    cost += colorGap(feature(sampleAt(place), group), centerOf(region), group);
  }
  return cost;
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
  let rival = ring[2 * chosen];
  let margin = select(0, params.margin, (clusters[sampleAt(place)] & LOOSE_BITS) == 0);
  let isFirm = (centers[centerOf(own)][CENTER_SHIFT] & params.warm) != 0;
  return select(STAYS, chosen, !isFirm && costIn(rival, place, most) + margin < costIn(own, place, votesFor(own, &ring)));
}
