// Boundary pixels reconsider their region. No two pixels of one phase touch, so their order is free.

// Bits for the eight neighbours go clockwise from the right one; these are the four that share an edge.
const EDGE_BITS = 0x55u;

// Two bits per neighbour, holding its offset plus 1.
fn ringOffset(bit: u32) -> vec2i {
  return vec2i((vec2u(0x901a, 0x01a9) >> vec2u(2 * bit)) & vec2u(3)) - 1;
}

// A bit for each neighbour in `region`, and one for each that is in the image.
fn ringOf(place: vec2i, region: i32) -> vec2u {
  var bits = vec2u(0);
  for (var bit = 0u; bit < 8; bit++) {
    let neighbor = place + ringOffset(bit);
    if (inImage(neighbor)) {
      bits |= vec2u(u32(labels[pixelAt(neighbor)] == region), 1) << vec2u(bit);
    }
  }
  return bits;
}

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  let place = placeOf(item) * 2 + vec2i(params.phase & 1, params.phase >> 1);
  if (item >= params.items || !inImage(place)) {
    return;
  }
  let pixel = pixelAt(place);
  let ring = ringOf(place, labels[pixel]);
  let own = ring.x;
  let others = ~own & ring.y & EDGE_BITS;
  // The pixel may leave only if its edge allies stay joined around it, in one arc.
  let twice = own | (own << 8);
  let arcs = countOneBits(own & EDGE_BITS & ~((twice >> 1) & (twice >> 2)));
  if (others == 0 || arcs != 1) {
    return;
  }
  // The candidate is the last edge neighbour in another region.
  let toCandidate = pixelAt(ringOffset(firstLeadingBit(others)));
  let candidate = labels[pixel + toCandidate];
  if (candidate != MASKED && labels[pixel] != MASKED) {
    let lead = i32(countOneBits(own)) - i32(countOneBits(ringOf(place, candidate).x));
    labels[pixel] = settle(place, 0, toCandidate, params.smoothness * lead);
  }
}
