// Doubles the resolution. A new cell that faces another region weighs it against its own, by its middle pixel's
// colour and by a vote of the 3 x 3 parents around it. The vote alone draws smooth curves.
const DOUBLINGS = 1u;

// `facing` points from the parent's middle to the cell.
fn votesFor(region: i32, ring: ptr<function, array<i32, 8>>, facing: vec2i) -> i32 {
  var votes = 0;
  for (var neighbor = 0; neighbor < 8; neighbor++) {
    let offset = ringOffset(neighbor);
    let weights = select(select(vec2i(FAR_VOTE), vec2i(NEAR_VOTE), offset == facing), vec2i(OWN_VOTE), offset == vec2i(0));
    votes += select(0, weights.x * weights.y, (*ring)[neighbor] == region);
  }
  return votes;
}

fn chooseSide(place: vec2i, own: i32) -> i32 {
  let parent = place >> vec2u(1);
  let facing = 2 * (place & vec2i(1)) - 1;
  let beside = drafted(parent + vec2i(facing.x, 0));
  let beyond = drafted(parent + vec2i(0, facing.y));
  if (beside == own && beyond == own) {
    return STAYS;
  }
  var ring = draftedRing(parent);
  let across = select(votesFor(beside, &ring, facing), 0, beside == own);
  let down = select(votesFor(beyond, &ring, facing), 0, beyond == own);
  let votes = votesFor(own, &ring, facing) + OWN_VOTE * OWN_VOTE - max(across, down);
  let lead = (votes * params.smoothness) >> VOTE_SHIFT;
  let side = select(1 - facing.x, 2 - facing.y, down > across);
  let rival = ring[2 * side];
  return select(STAYS, side, prefers(place, own, rival, lead, lead < gapBetween(own, rival)));
}
