// Doubles the resolution to pixels, without the votes and moves of `expand`. Parents keep their first pixels, and a new
// pixel takes the region of a 4-neighbour, so regions stay in one piece. Failing colour, the pixel between two parents
// takes the lower region, and the middle of four takes the higher where the border bends: that draws straight diagonals.
const DOUBLINGS = 1u;

fn between(place: vec2i, one: i32, other: i32, takesHigher: bool) -> i32 {
  if (one == other || min(one, other) == MASKED) {
    return one;
  }
  let own = select(min(one, other), max(one, other), takesHigher);
  let rival = one + other - own;
  return select(own, rival, prefers(place, own, rival, 0, gapBetween(own, rival) > params.faintGap));
}

fn storeLabel(place: vec2i, region: i32) {
  if (inImage(place)) {
    labels[pixelAt(place)] = region;
  }
}

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  let parent = placeOf(item);
  let corner = 2 * parent;
  let top = vec2i(drafted(parent), drafted(parent + vec2i(1, 0)));
  let bottom = vec2i(drafted(parent + vec2i(0, 1)), drafted(parent + 1));
  let left = between(corner + vec2i(0, 1), top.x, bottom.x, false);
  var right = left;
  if (corner.x + 2 < params.width) {
    right = between(corner + vec2i(2, 1), top.y, bottom.y, false);
  }
  storeLabel(corner, top.x);
  storeLabel(corner + vec2i(1, 0), between(corner + vec2i(1, 0), top.x, top.y, false));
  storeLabel(corner + vec2i(0, 1), left);
  storeLabel(corner + 1, between(corner + 1, left, right, any(top != bottom)));
}
