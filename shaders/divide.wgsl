// Cuts the carried regions along the new subclusters. A piece then has one origin, which `measure` finds in `clusters`.
@group(0) @binding(16) var<storage, read_write> subclusters: array<i32>;
@group(0) @binding(18) var<storage, read> carried: array<i32>;

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  let origin = carried[item];
  clusters[item] = origin;
  subclusters[item] = select((subclusters[item] * SUBCLUSTER_HASH + origin) & 0x7fffffff, MASKED, origin == MASKED);
}
