// Each sample on a border weighs its region against the one that holds most of its neighbours.
const DOUBLINGS = 0u;

fn costIn(region: i32, place: vec2i, votes: i32) -> i32 {
  var cost = spaceGap(toPixels(place) * params.regionScale, centerOf(region)) - votes * params.smoothness;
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
  if (chosen != STAYS && costIn(ring[2 * chosen], place, most) < costIn(own, place, votesFor(own, &ring))) {
    return chosen;
  }
  return STAYS;
}
