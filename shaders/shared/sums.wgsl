// 64-bit sums: all the low words, then from `params.highSums` the high ones, which the host seldom needs.
// 2^28 samples of a 24-bit coordinate stay under 2^53, as the CPU needs.
@group(0) @binding(7) var<storage, read_write> sums: array<atomic<u32>>;

fn sumAt(record: i32, field: i32) -> i32 {
  return record * (SUM_COLOR + params.channels) + field;
}

fn loadSum(record: i32, field: i32) -> vec2u {
  let at = sumAt(record, field);
  return vec2u(atomicLoad(&sums[at]), atomicLoad(&sums[params.highSums + at]));
}

// Whoever wraps the low word carries or borrows, so the total is exact in any order.
fn addSum(record: i32, field: i32, amount: i32) {
  let at = sumAt(record, field);
  let before = atomicAdd(&sums[at], u32(amount));
  let carry = u32(before + u32(amount) < before) - u32(amount < 0);
  if (carry != 0) {
    atomicAdd(&sums[params.highSums + at], carry);
  }
}

// Adds a lattice sample to a record, or with `sign` -1 takes it out.
fn accumulate(record: i32, place: vec2i, sign: i32) {
  let position = toPixels(place);
  atomicAdd(&sums[sumAt(record, SUM_COUNT)], u32(sign));
  addSum(record, SUM_X, sign * position.x);
  addSum(record, SUM_Y, sign * position.y);
  if (slice > 0) {
    addSum(record, SUM_Z, sign * slice);
  }
  for (var group = 0; group < params.groups; group++) {
    let color = feature(sampleAt(place), group);
    for (var lane = 0; lane < min(4, params.channels - 4 * group); lane++) {
      addSum(record, SUM_COLOR + 4 * group + lane, sign * color[lane]);
    }
  }
}

// Masked samples, and those that a warm frame holds, keep their label.
fn isSettled(cluster: i32) -> bool {
  return cluster == MASKED || (params.warm != 0 && cluster >= 0);
}

// Only samples that change cluster touch the sums, which spares most atomics after the first iteration.
fn moveSample(place: vec2i, old: i32, nearest: i32) {
  if (nearest == old) {
    return;
  }
  clusters[sampleAt(place)] = nearest;
  if (params.accumulate != 0) {
    if (old >= 0) {
      accumulate(old, place, -1);
    }
    accumulate(nearest, place, 1);
  }
}
