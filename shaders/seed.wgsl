// Gives each cell its first centre.
@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  seedCluster(placeOf(item));
}
