// Joins each speck to one neighbour. A speck makes one link, so two larger pieces never meet through it.
// Here and in `pieces`, `clusters` are the subclusters, if the job has them.

@compute @workgroup_size(WORKGROUP)
fn count(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items || clusters[item] == MASKED) {
    return;
  }
  let root = findRoot(item);
  if (root != item) {
    atomicStore(&pieceOf[item], ~root);
  }
  // Past the limit the area no longer matters, which spares most atomics.
  if (atomicLoad(&pieceOf[root]) <= params.speckArea) {
    atomicAdd(&pieceOf[root], 1);
  }
}

fn cellOf(sample: i32) -> vec3i {
  let row = sample / params.latticeWidth;
  let pixel = toPixels(vec2i(sample % params.latticeWidth, row % params.latticeHeight)).xy;
  return vec3i(pixel, row / params.latticeHeight) / cellSize();
}

// The speck's first sample picks the neighbour in another cluster that is most like it.
@compute @workgroup_size(WORKGROUP)
fn join(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  let area = atomicLoad(&pieceOf[item]);
  if (area <= 0 || area > params.speckArea) {
    return;
  }
  var least = 0x7fffffff;
  var closest = item;
  // In raster order: the slice before, above, left, right, below, the slice after. The sample itself is passed over.
  for (var side = -3; side <= 3; side++) {
    let offset = sign(side) * vec3i(vec3i(abs(side)) == vec3i(1, 2, 3));
    let place = placeOf(item) + offset.xy;
    let neighbor = sampleAt(place) + offset.z * params.sliceItems;
    if (!onLattice(place) || neighbor < 0 || neighbor >= params.items || clusters[neighbor] < 0 || clusters[neighbor] == clusters[item]) {
      continue;
    }
    let gap = contrast(item, neighbor);
    closest = select(closest, neighbor, gap < least);
    least = min(least, gap);
  }
  if (area >= params.vividArea && least >= params.vividContrast) {
    return;
  }
  // Specks join each other only within a cell, or a fine pattern would chain up into one vast piece.
  let note = atomicLoad(&pieceOf[closest]);
  let host = select(closest, ~note, note < 0);
  let isInCell = all(cellOf(host) == cellOf(item));
  if (isInCell || atomicLoad(&pieceOf[host]) > params.speckArea) {
    unite(item, host);
  }
}
