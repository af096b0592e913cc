// A tile that differs from its held features by no more than noise keeps them, and its labels,
// unless a tile beside it changed in the last frame: faint edges move along with strong ones.
@group(0) @binding(14) var<storage, read_write> tiles: array<atomic<i32>>;
@group(0) @binding(16) var<storage, read> fresh: array<vec2u>;

// Takes a tile's samples out of their clusters and gives them the new frame's features.
fn release(start: vec2i, end: vec2i) {
  for (var row = start.y; row < end.y; row++) {
    for (var column = start.x; column < end.x; column++) {
      let sample = sampleAt(vec2i(column, row));
      if (clusters[sample] >= 0) {
        accumulate(clusters[sample], vec2i(column, row), -1);
      }
      clusters[sample] = select(UNASSIGNED, MASKED, isMasked(sample));
      for (var at = sample * params.groups; at < (sample + 1) * params.groups; at++) {
        features[at] = fresh[at];
        features[at + params.plainOffset * params.groups] = fresh[at + params.plainOffset * params.groups];
      }
    }
  }
}

// Whether a tile or one around it has `bit` set.
fn isNearChange(tile: vec2i, bit: i32) -> bool {
  var bits = 0;
  for (var index = 0; index < 9; index++) {
    let near = clamp(tile + vec2i(index % 3, index / 3) - 1, vec2i(0), vec2i(params.across, params.items / params.across) - 1);
    bits |= atomicLoad(&tiles[near.y * params.across + near.x]);
  }
  return (bits & bit) != 0;
}

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  let start = placeOf(item) * params.step * TILE;
  let end = min(start + TILE, vec2i(params.latticeWidth, params.latticeHeight));
  var churn = 0;
  var shifted = vec3i(0);
  var changed = false;
  for (var row = start.y; row < end.y; row++) {
    for (var column = start.x; column < end.x; column++) {
      let sample = sampleAt(vec2i(column, row));
      let plain = sample + params.plainOffset;
      var change = 0;
      for (var group = 0; group < params.groups; group++) {
        let gap = unpackGroup(fresh[plain * params.groups + group]) - feature(plain, group);
        change += total(abs(gap));
        shifted += select(vec3i(0), gap.xyz, group == 0);
      }
      churn += change;
      changed = changed || change > params.outlier || isMasked(sample) != (clusters[sample] == MASKED);
    }
  }
  // Limits are for a whole tile: the mean of a cut-off one is noisier.
  let drift = total(vec4i(abs(shifted), 0));
  changed = changed || drift > params.drift * TILE * TILE || churn > params.churn * TILE * TILE;
  let replaced = drift > params.replacedDrift * (end.x - start.x) * (end.y - start.y);
  let lastBit = i32(CHANGED) << u32(~params.frame & 1);
  let isStill = !changed && !(params.warm != 0 && isNearChange(placeOf(item), lastBit));
  if (!isStill) {
    atomicAdd(&counters[COUNT_CHANGED_TILES], 1);
  }
  if (params.warm == 0) {
    return;
  }
  let thisBit = select(0, i32(CHANGED) << u32(params.frame & 1), changed);
  atomicStore(&tiles[item], (atomicLoad(&tiles[item]) & lastBit) | thisBit | select(select(0, REPLACED, replaced), STILL, isStill));
  if (!isStill) {
    release(start, end);
  }
}
