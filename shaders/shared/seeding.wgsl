// Two squared colour distances, which fit 32 bits unsigned.
fn gradient(place: vec2i) -> u32 {
  let low = max(place - 1, vec2i(0));
  let high = min(place + 1, vec2i(params.latticeWidth, params.latticeHeight) - 1);
  if (params.vlfeat != 0 && any(high - low < vec2i(2))) {
    return 0;
  }
  var sum = 0u;
  for (var group = 0; group < params.groups; group++) {
    let across = feature(sampleAt(vec2i(high.x, place.y)), group) - feature(sampleAt(vec2i(low.x, place.y)), group);
    let down = feature(sampleAt(vec2i(place.x, high.y)), group) - feature(sampleAt(vec2i(place.x, low.y)), group);
    sum += u32(dot(across, across)) + u32(dot(down, down));
  }
  return sum;
}

// Quarters of a cell by which a seed lies off its cell's middle.
fn staggerOf(cell: vec3i) -> vec3i {
  let hasLayers = params.layers > 1;
  return params.staggered * (2 * (select(cell.y, cell.z, hasLayers) & 1) - 1) * vec3i(1, i32(hasLayers), 0);
}

// In lattice coordinates, with its slice.
fn seedPlace(cell: vec3i) -> vec3i {
  let size = vec3i(params.width, params.height, params.depth);
  let start = cell * cellSize();
  let span = min(cellSize(), size - start);
  let offset = select(span / 2 + staggerOf(cell) * (span / 4), (cellSize() + 1) / 2, params.vlfeat != 0);
  return min(start + offset, size - 1) >> vec3u(vec2u(u32(params.shift)), 0);
}

// Puts a cluster's centre at its cell's seed, or at the lowest gradient around it. The thread moves to the seed's slice.
fn seedCluster(cell: vec3i) {
  let seed = seedPlace(cell);
  let middle = seed.xy;
  slice = seed.z;
  var best = middle;
  if (params.perturb != 0) {
    // Ties go to the middle; VLFeat gives them to the first in raster order.
    var least = select(gradient(middle), 0xffffffffu, params.vlfeat != 0);
    for (var index = 0; index < 9; index++) {
      let place = middle + vec2i(index % 3, index / 3) - 1;
      if (!onLattice(place)) {
        continue;
      }
      let value = gradient(place);
      if (value < least) {
        least = value;
        best = place;
      }
    }
  }
  let cluster = clusterAt(cell);
  let center = centerOf(cluster);
  let scaled = toPixels(best) * clusterScale();
  centers[center] = vec4i(scaled.xy, params.firstSpread, select(cluster, scaled.z, params.depth > 1));
  for (var group = 0; group < params.groups; group++) {
    centers[center + 1 + group] = feature(sampleAt(best), group);
  }
}
