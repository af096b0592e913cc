// Moves each centre to the mean of its samples. A video's frame reseeds the empty and the stray.

// The mean position in whole pixels, and what is left in 256ths.
fn meanPosition(cluster: i32, field: i32, count: u32) -> vec2i {
  let sum = loadSum(cluster, field);
  let whole = wideDivide(sum, count).x;
  let rest = sum.x - whole * count;
  return vec2i(vec2u(whole, wideDivide(vec2u(rest << 8, rest >> 24), count).x));
}

fn passOnEnergy(cluster: i32) {
  let at = sumAt(cluster, SUM_ENERGY);
  let low = atomicExchange(&sums[at], 0);
  let carry = u32(atomicAdd(&counters[ENERGY], low) + low < low);
  atomicAdd(&counters[COUNTERS + ENERGY], atomicExchange(&sums[params.highSums + at], 0) + carry);
}

fn moveCenter(cluster: i32) {
  let cell = vec3i(placeOf(cluster), slice);
  let center = centerOf(cluster);
  let count = loadSum(cluster, SUM_COUNT).x;
  let largestGap = i32(atomicExchange(&sums[sumAt(cluster, SUM_SPREAD)], 0));
  if (params.vlfeat != 0) {
    passOnEnergy(cluster);
  }
  let x = meanPosition(cluster, SUM_X, max(count, 1));
  let y = meanPosition(cluster, SUM_Y, max(count, 1));
  var z = vec2i(0);
  if (params.depth > 1) {
    z = meanPosition(cluster, SUM_Z, max(count, 1));
  }
  let whole = vec3i(x[0], y[0], z[0]);
  let seed = cell * cellSize() + cellSize() / 2 + staggerOf(cell) * (cellSize() / 4);
  let drifted = any(abs(whole - seed) > 3 * cellSize() / 8);
  if (params.reseed != 0 && (count == 0 || drifted)) {
    seedCluster(cell);
    return;
  }
  if (count == 0 && params.vlfeat == 0) {
    return;
  }

  let scale = clusterScale();
  let fraction = vec3i(x[1], y[1], z[1]);
  let mean = whole * scale + (scale >> vec3u(8)) * fraction + (((scale & vec3i(255)) * fraction) >> vec3u(8));
  let emptied = max(cell * cellSize() - params.parkDistance, vec3i(0)) * scale;
  var spread = centers[center][CENTER_SPREAD];
  if (largestGap > 0 && count > 0) {
    spread = max(largestGap >> u32(params.spreadShift), params.leastSpread);
  }
  centers[center] = vec4i(select(emptied, mean, count > 0).xy, spread, select(cluster, mean.z, params.depth > 1));
  for (var group = 0; group < params.groups; group++) {
    var color = vec4i(0);
    for (var lane = 0; lane < min(4, params.channels - 4 * group); lane++) {
      let channel = 4 * group + lane;
      let rounded = wideDivide(wideAdd(loadSum(cluster, SUM_COLOR + channel), count / 2), max(count, 1)).x;
      color[lane] = select(select(params.zeroOthers, params.zeroFirst, channel == 0), i32(rounded), count > 0);
    }
    centers[center + 1 + group] = color;
  }
}

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items || hasConverged()) {
    return;
  }
  moveCenter(item);
  for (var at = sumAt(item, 0); at < sumAt(item + 1, 0) && params.reseed != 0 && params.warm == 0; at++) {
    atomicStore(&sums[at], 0);
    atomicStore(&sums[params.highSums + at], 0);
  }
}
