// Choi and Oh's second pass: a sample between labelled ones chooses among their clusters.

// Labels one sample from up to four corners; the first wins a tie.
fn settle(place: vec2i, corners: vec4i) {
  if (!onLattice(place)) {
    return;
  }
  let sample = sampleAt(place);
  let old = clusters[sample];
  if (isSettled(old)) {
    return;
  }
  var nearest = corners.x;
  if (any(corners != corners.xxxx)) {
    let color = feature(sample, 0);
    let scaled = toPixels(place) * clusterScale();
    var least = 0x7fffffff;
    for (var corner = 0; corner < 4; corner++) {
      let cluster = corners[corner];
      let seen = any((corners == vec4i(cluster)) & (vec4i(0, 1, 2, 3) < vec4i(corner)));
      if (seen || cluster < 0) {
        continue;
      }
      let gap = distanceTo(cluster, sample, color, scaled);
      nearest = select(nearest, cluster, gap < least);
      least = min(least, gap);
    }
  }
  if (nearest < 0) {
    // With every corner masked, the sample's own cell takes it.
    nearest = clusterAt(toPixels(place) / cellSize());
  }
  moveSample(place, old, nearest);
}

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  let near = placeOf(item) * 2 * params.step;
  let beyond = near + 2 * params.step;
  let far = select(near, beyond, beyond < vec2i(params.latticeWidth, params.latticeHeight));
  let corners = vec4i(
    clusters[sampleAt(near)],
    clusters[sampleAt(vec2i(far.x, near.y))],
    clusters[sampleAt(vec2i(near.x, far.y))],
    clusters[sampleAt(far)],
  );
  settle(near + vec2i(params.step, 0), corners.xyxx);
  settle(near + vec2i(0, params.step), corners.xzxx);
  settle(near + params.step, corners);
}
