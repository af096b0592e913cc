// Moves the last frame's regions onto the lattice. Samples that need no new cluster are masked until `divide`.
@group(0) @binding(5) var<storage, read_write> clusters: array<i32>;
@group(0) @binding(18) var<storage, read_write> carried: array<i32>;

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  if (clusters[item] == MASKED) {
    carried[item] = MASKED;
    return;
  }
  let origin = originOf(middleOf(placeOf(item)));
  let state = motionField(params.firstRecord - 1 + (origin >> CARRIED_SHIFT), MOTION_STATE);
  carried[item] = origin;
  if ((origin & LOOSE_BITS) == 0 && (state & UNDER_REVIEW) == 0) {
    clusters[item] = MASKED;
  }
}
