// What `refine` and `expand` share. Each cell of a level starts in the region of its parent in `draft`, and may
// ask for that of one of the parent's 4-neighbours. The shader gives `chooseSide`, and this file makes the moves.

const STAYS = 4;
const OUTSIDE = -2;
const WINDOW_CELLS = WINDOW_WIDTH * WINDOW_HEIGHT;

// A workgroup's cells and their halo: 8 times the region, plus the side asked for.
var<workgroup> cells: array<i32, WINDOW_CELLS>;

// Clockwise from the right one, so the even neighbours are the sides. Two bits each hold an offset plus 1.
fn ringOffset(neighbor: i32) -> vec2i {
  return vec2i((vec2u(0x901a, 0x01a9) >> vec2u(2 * u32(neighbor))) & vec2u(3)) - 1;
}

fn draftedRing(parent: vec2i) -> array<i32, 8> {
  var ring: array<i32, 8>;
  for (var neighbor = 0; neighbor < 8; neighbor++) {
    ring[neighbor] = drafted(parent + ringOffset(neighbor));
  }
  return ring;
}

// The region of a cell in an adjacent slice. The odd ones are still as their parents are while the even ones move.
fn adjacentRegion(z: i32, place: vec2i) -> i32 {
  if (params.phase == 0) {
    return draftedIn(z, place >> vec2u(DOUBLINGS));
  }
  let size = levelSize(params.step);
  return labels[(z * size.y + place.y) * size.x + place.x];
}

// Whether a cell's region stays in one piece without it: in a volume, its sides are joined among the 3 x 3 x 3 cells around.
fn staysWhole(at: i32, place: vec2i) -> bool {
  let region = cells[at] >> 3;
  var cube = 0u;
  for (var cell = 0u; cell < 9; cell++) {
    let offset = vec2i(vec2u(cell % 3, cell / 3)) - 1;
    let other = cells[at + dot(offset, vec2i(1, WINDOW_WIDTH))] >> 3;
    cube |= u32(other == region && cell != 4) << (9 + cell);
    for (var z = slice - 1; z <= slice + 1 && other != OUTSIDE; z += 2) {
      cube |= u32(isSlice(z) && adjacentRegion(z, place + offset) == region) << (9 * u32(z - slice + 1) + cell);
    }
  }
  let sides = cube & CUBE_SIDES;
  var reached = sides & (0 - sides);
  for (var before = 0u; reached != before;) {
    before = reached;
    reached |= (((reached << 1) & ~u32(CUBE_LEFT)) | ((reached & ~u32(CUBE_LEFT)) >> 1)) & cube;
    reached |= (((reached << 3) & ~u32(CUBE_TOP)) | ((reached & ~u32(CUBE_TOP)) >> 3)) & cube;
    reached |= ((reached << 9) | (reached >> 9)) & cube;
  }
  return sides != 0 && (reached & sides) == sides;
}

// A cell moves only to a region that it touches, and only if its own stays in one piece: in 2-D, its sides make one arc.
fn tryMove(at: i32, place: vec2i) {
  let side = cells[at] & 7;
  if (side == STAYS) {
    return;
  }
  let rival = drafted((place >> vec2u(DOUBLINGS)) + ringOffset(2 * side));
  var own = 0u;
  var touches = false;
  for (var neighbor = 0; neighbor < 8; neighbor++) {
    let region = cells[at + dot(ringOffset(neighbor), vec2i(1, WINDOW_WIDTH))] >> 3;
    own |= u32(region == (cells[at] >> 3)) << u32(neighbor);
    touches = touches || (region == rival && (neighbor & 1) == 0);
  }
  let twice = own | (own << 8);
  let isOneArc = countOneBits(own & SIDE_BITS & ~((twice >> 1) & (twice >> 2))) == 1;
  if (touches && ((params.depth == 1 && isOneArc) || (params.depth > 1 && staysWhole(at, place)))) {
    cells[at] = 8 * rival + STAYS;
  }
}

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let local = i32(invocation.local);
  let item = itemOf(invocation);
  // A workgroup past the last has no cells, but must still reach the barriers.
  let size = levelSize(params.step) * i32(item < params.items);
  let window = vec2i(WINDOW_WIDTH, WINDOW_HEIGHT);
  let halo = vec2i(HALO_WIDTH, HALO_HEIGHT);
  let corner = placeOf(firstItem + (item - firstItem) / WORKGROUP) * (window - 2 * halo) - halo;
  for (var at = local; at < WINDOW_CELLS; at += WORKGROUP) {
    let place = corner + vec2i(at % WINDOW_WIDTH, at / WINDOW_WIDTH);
    cells[at] = 8 * OUTSIDE + STAYS;
    if (all(place >= vec2i(0)) && all(place < size)) {
      let own = drafted(place >> vec2u(DOUBLINGS));
      cells[at] = 8 * own + chooseSide(place, own);
    }
  }
  // No two cells of one phase touch, so their order is free.
  for (var phase = 0; phase < 4 * MOVE_ROUNDS; phase++) {
    workgroupBarrier();
    for (var index = local; index < WINDOW_CELLS / 4; index += WORKGROUP) {
      let offset = 2 * vec2i(index % (WINDOW_WIDTH / 2), index / (WINDOW_WIDTH / 2)) + vec2i(phase & 1, (phase >> 1) & 1);
      if (all(offset > vec2i(0)) && all(offset < window - 1)) {
        tryMove(offset.y * WINDOW_WIDTH + offset.x, corner + offset);
      }
    }
  }
  workgroupBarrier();
  for (var at = local; at < WINDOW_CELLS; at += WORKGROUP) {
    let offset = vec2i(at % WINDOW_WIDTH, at / WINDOW_WIDTH);
    let place = corner + offset;
    if (all(offset >= halo) && all(offset < window - halo) && all(place < size)) {
      labels[(slice * size.y + place.y) * size.x + place.x] = cells[at] >> 3;
    }
  }
}
