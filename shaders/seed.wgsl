// Seeds every cell; in a warm frame, those whose seed has been replaced, so that new colours find a centre.
@group(0) @binding(14) var<storage, read> tiles: array<i32>;

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  let cell = vec3i(placeOf(item), slice);
  if (params.warm == 0 || (tiles[tileAt(seedPlace(cell).xy)] & REPLACED) != 0) {
    seedCluster(cell);
  }
}
