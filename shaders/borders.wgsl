// Sums the length and contrast of the border between each pair of pieces, in a hash table.
// A pair needs 64 bits and atomics have 32, so a slot's key is one of the border's sample edges
// (2 * sample, plus 1 for the lower edge), from which anyone can look the pair up.
@group(0) @binding(10) var<storage, read> pieceOf: array<i32>;
@group(0) @binding(17) var<storage, read_write> slots: array<Slot>;
@group(0) @binding(18) var<storage, read_write> borders: array<vec4i>;

struct Slot {
  // The complement of the border's first edge, so that 0 means empty.
  key: atomic<u32>,
  length: atomic<i32>,
  contrast: atomic<i32>,
}

fn sampleAcross(edge: u32) -> i32 {
  return i32(edge >> 1) + select(1, params.latticeWidth, (edge & 1) != 0);
}

fn pairAt(edge: u32) -> vec2i {
  let one = pieceOf[edge >> 1];
  let other = pieceOf[sampleAcross(edge)];
  return vec2i(min(one, other), max(one, other));
}

fn addEdge(edge: u32) {
  let pair = pairAt(edge);
  if (pair.x == pair.y || pair.x == MASKED) {
    return;
  }
  let hash = (u32(pair.x) * 0x9e3779b1u) ^ (u32(pair.y) * 0x85ebca6bu);
  var slot = (hash ^ (hash >> 15)) % u32(params.slotCount);
  // There are more slots than a planar graph has borders, so this ends.
  loop {
    let claim = atomicCompareExchangeWeak(&slots[slot].key, 0, ~edge);
    if (claim.exchanged) {
      break;
    }
    // A weak exchange may fail on an empty slot; then it is tried again.
    if (claim.old_value != 0) {
      if (all(pairAt(~claim.old_value) == pair)) {
        atomicMax(&slots[slot].key, ~edge);
        break;
      }
      slot = (slot + 1) % u32(params.slotCount);
    }
  }
  atomicAdd(&slots[slot].length, 1);
  atomicAdd(&slots[slot].contrast, min(contrast(i32(edge >> 1), sampleAcross(edge)) >> CONTRAST_SHIFT, 255));
}

@compute @workgroup_size(WORKGROUP)
fn sum(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items || hasOverflowed()) {
    return;
  }
  let place = placeOf(item);
  if (place.x + 1 < params.latticeWidth) {
    addEdge(2 * u32(item));
  }
  if (place.y + 1 < params.latticeHeight) {
    addEdge(2 * u32(item) + 1);
  }
}

@compute @workgroup_size(WORKGROUP)
fn markFirsts(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item < params.items && atomicLoad(&slots[item].key) != 0) {
    mark(i32(~atomicLoad(&slots[item].key)));
  }
}

// In raster order of their first edges, as the CPU meets them.
@compute @workgroup_size(WORKGROUP)
fn list(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items || atomicLoad(&slots[item].key) == 0) {
    return;
  }
  let edge = ~atomicLoad(&slots[item].key);
  borders[rank(i32(edge))] = vec4i(pairAt(edge), atomicLoad(&slots[item].length), atomicLoad(&slots[item].contrast));
}
