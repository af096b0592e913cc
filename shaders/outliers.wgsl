// Sets apart the samples that are far from their cluster's colour, by the channel and direction in which
// they differ most. A small or thin thing that no seed fell on then gets pieces of its own.
@group(0) @binding(16) var<storage, read_write> subclusters: array<i32>;

fn subclusterOf(sample: i32, cluster: i32) -> i32 {
  var gap = 0;
  var largest = 0;
  var kind = 0;
  for (var group = 0; group < params.groups; group++) {
    let gaps = feature(sample, group) - centers[centerOf(cluster) + 1 + group];
    gap += total(abs(gaps));
    for (var lane = 0; lane < 4; lane++) {
      kind = select(kind, 1 + 2 * ((4 * group + lane) % 3) + i32(gaps[lane] < 0), abs(gaps[lane]) > largest);
      largest = max(largest, abs(gaps[lane]));
    }
  }
  return SUBCLUSTERS * cluster + select(0, kind, gap > params.outlierGap);
}

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  subclusters[item] = MASKED;
  if (clusters[item] != MASKED) {
    subclusters[item] = subclusterOf(item, clusters[item]);
  }
}
