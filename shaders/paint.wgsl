// Gives each lattice sample its region, or cluster.
@group(0) @binding(10) var<storage, read> pieceOf: array<i32>;
@group(0) @binding(19) var<storage, read> regionOf: array<i32>;

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  var label = pieceOf[item];
  if (params.merged != 0 && label >= 0) {
    label = regionOf[label];
  }
  labels[item] = label;
}
