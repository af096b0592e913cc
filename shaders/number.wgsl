// Writes the final labels: regions in raster order of their first pixel, or clusters as they are.
// Per region: the complement of its first pixel, so that clearing resets it; then its label.
@group(0) @binding(20) var<storage, read_write> order: array<atomic<u32>>;
@group(0) @binding(21) var<storage, read_write> output: array<i32>;

@compute @workgroup_size(WORKGROUP)
fn findFirsts(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  let place = placeOf(item);
  let region = labels[item];
  let follows = (place.x > 0 && labels[item - 1] == region) || (place.y > 0 && labels[item - params.width] == region);
  if (region >= 0 && !follows) {
    atomicMax(&order[region], ~u32(item));
  }
}

@compute @workgroup_size(WORKGROUP)
fn markFirsts(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item < params.items) {
    mark(i32(~atomicLoad(&order[item])));
  }
}

@compute @workgroup_size(WORKGROUP)
fn rankFirsts(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item < params.items) {
    atomicStore(&order[item], u32(rank(i32(~atomicLoad(&order[item])))));
  }
}

@compute @workgroup_size(WORKGROUP)
fn publish(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  let place = placeOf(item) - vec2i(params.left, params.top);
  var label = MASKED;
  if (inImage(place)) {
    label = labels[pixelAt(place)];
  }
  if (params.merged != 0 && label >= 0) {
    label = i32(atomicLoad(&order[label]));
  }
  output[item] = label;
}
