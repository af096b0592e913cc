// Gives each sample the nearest centre of the cells around it; the first in raster order wins a tie.
@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items || hasConverged()) {
    return;
  }
  let place = placeOf(item) * params.step;
  let sample = sampleAt(place);
  let old = clusters[sample];
  if (isSettled(old)) {
    return;
  }
  // The cells around a pixel end with the one that holds the pixel this far ahead.
  let lead = cellSize() * (params.reach - 1) / 2;
  let lastCell = (toPixels(place) + lead) / cellSize();
  let start = max(lastCell - params.reach + 1, vec3i(0));
  let end = min(lastCell + 1, vec3i(params.columns, params.rows, params.layers));
  let color = feature(sample, 0);
  let scaled = toPixels(place) * clusterScale();
  var least = 0x7fffffff;
  var nearest = 0;
  for (var layer = start.z; layer < end.z; layer++) {
    for (var row = start.y; row < end.y; row++) {
      let first = clusterAt(vec3i(0, row, layer));
      for (var cluster = first + start.x; cluster < first + end.x; cluster++) {
        let gap = distanceTo(cluster, sample, color, scaled);
        nearest = select(nearest, cluster, gap < least);
        least = min(least, gap);
      }
    }
  }
  if (params.accumulate != 0 && params.vlfeat != 0) {
    addSum(nearest, SUM_ENERGY, least >> ENERGY_SHIFT);
  }
  if (params.accumulate != 0 && params.adaptiveGain != 0) {
    atomicMax(&sums[sumAt(nearest, SUM_SPREAD)], u32(wholeColorGap(sample, color, centerOf(nearest))));
  }
  moveSample(place, old, nearest);
}
