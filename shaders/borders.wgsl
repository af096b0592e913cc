// Sums the length and contrast of the border between each pair of pieces, in a Robin Hood hash table.
// It is built with atomicMax alone, since not every browser compiles compare-exchange.
// An edge is a sample, shifted by `edgeBits()`, plus the axis along which its neighbour lies.
@group(0) @binding(10) var<storage, read> pieceOf: array<i32>;
@group(0) @binding(16) var<storage, read_write> keys: array<atomic<u32>>;
@group(0) @binding(17) var<storage, read_write> slots: array<Slot>;
@group(0) @binding(18) var<storage, read_write> borders: array<vec4i>;

struct Slot {
  // The complement of the border's first edge, so that 0 means none.
  first: atomic<u32>,
  length: atomic<i32>,
  contrast: atomic<i32>,
}

// A pair needs 64 bits and atomics have 32, so the key names the pair only together with its slot.
// Each step adds `pieceCapacity` to the key: the probe that has come further has the larger one.
struct Probe {
  slot: u32,
  key: u32,
}

fn edgeBits() -> u32 {
  return select(1u, 2u, params.depth > 1);
}

fn sampleOf(edge: u32) -> i32 {
  return i32(edge >> edgeBits());
}

// 1 on the edge's axis.
fn axisOf(edge: u32) -> vec3i {
  return vec3i(vec3u(edge & ((1u << edgeBits()) - 1)) == vec3u(0, 1, 2));
}

fn sampleAcross(edge: u32) -> i32 {
  return sampleOf(edge) + dot(axisOf(edge), vec3i(1, params.latticeWidth, params.sliceItems));
}

fn pairAt(edge: u32) -> vec2i {
  let one = pieceOf[sampleOf(edge)];
  let other = pieceOf[sampleAcross(edge)];
  return vec2i(min(one, other), max(one, other));
}

fn isBorder(edge: u32) -> bool {
  if (sampleAcross(edge) >= params.items || hasOverflowed() || !onLattice(placeOf(sampleOf(edge)) + axisOf(edge).xy)) {
    return false;
  }
  let pair = pairAt(edge);
  return pair.x != pair.y && pair.x != MASKED;
}

// Under 2^31, so that adding a piece never wraps.
fn hash(value: u32) -> u32 {
  let mixed = value * 0x9e3779b1u;
  return ((mixed ^ (mixed >> 15)) * 0x85ebca6bu) >> 1;
}

// Two Feistel rounds, which can be undone, so no two pairs start alike. Keys start at 1, as 0 means empty.
fn firstProbe(edge: u32) -> Probe {
  let pair = vec2u(pairAt(edge));
  let key = (pair.y + hash(pair.x)) % u32(params.pieceCapacity) + 1;
  return Probe((pair.x + hash(key)) % u32(params.slotCount), key);
}

fn nextProbe(probe: Probe) -> Probe {
  return Probe((probe.slot + 1) % u32(params.slotCount), probe.key + u32(params.pieceCapacity));
}

// Ends every probe after MOST_PROBES steps, or before its key could wrap.
fn isInReach(probe: Probe) -> bool {
  let capacity = u32(params.pieceCapacity);
  return probe.key <= capacity * min(MOST_PROBES, 0xffffffffu / capacity - 1);
}

// The larger key keeps the slot and the smaller moves on. A slot's key only grows, so no pair settles twice.
fn insertEdge(edge: u32) {
  for (var probe = firstProbe(edge); isInReach(probe); probe = nextProbe(probe)) {
    let old = atomicMax(&keys[probe.slot], probe.key);
    if (old == 0 || old == probe.key) {
      return;
    }
    probe.key = min(old, probe.key);
  }
}

fn addEdge(edge: u32) {
  for (var probe = firstProbe(edge); isInReach(probe); probe = nextProbe(probe)) {
    let slot = probe.slot;
    if (atomicLoad(&keys[slot]) == probe.key) {
      let face = dot(axisOf(edge), vec3i(params.faceX, params.faceY, params.faceZ));
      atomicAdd(&slots[slot].length, face);
      atomicAdd(&slots[slot].contrast, face * min(contrast(sampleOf(edge), sampleAcross(edge)) >> CONTRAST_SHIFT, 255));
      moveMark(atomicMax(&slots[slot].first, ~edge), edge);
      return;
    }
  }
  atomicStore(&counters[BORDER_LOST], 1);
}

@compute @workgroup_size(WORKGROUP)
fn insert(invocation: Invocation) {
  let first = u32(itemOf(invocation)) << edgeBits();
  for (var edge = first; edge <= first + edgeBits(); edge++) {
    if (isBorder(edge)) {
      insertEdge(edge);
    }
  }
}

@compute @workgroup_size(WORKGROUP)
fn sum(invocation: Invocation) {
  let first = u32(itemOf(invocation)) << edgeBits();
  for (var edge = first; edge <= first + edgeBits(); edge++) {
    if (isBorder(edge)) {
      addEdge(edge);
    }
  }
}

// In raster order of their first edges, as the CPU meets them.
@compute @workgroup_size(WORKGROUP)
fn list(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items || atomicLoad(&slots[item].first) == 0) {
    return;
  }
  let edge = ~atomicLoad(&slots[item].first);
  let border = rank(i32(edge));
  // A volume may have more. The host then makes room and asks again.
  if (border < BORDERS_PER_PIECE * params.pieceCapacity) {
    borders[border] = vec4i(pairAt(edge), atomicLoad(&slots[item].length), atomicLoad(&slots[item].contrast));
  }
}
