// Writes the final labels: regions in raster order of their first pixel, or clusters as they are.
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
    moveMark(atomicMax(&order[region], ~u32(item)), u32(item));
  }
}

fn labelAt(framePixel: i32) -> i32 {
  let row = framePixel / params.frameWidth;
  let place = vec2i(framePixel % params.frameWidth, row % params.frameHeight) - vec2i(params.left, params.top);
  slice = row / params.frameHeight - params.front;
  if (!inImage(place) || slice < 0 || slice >= params.depth) {
    return MASKED;
  }
  let label = labels[pixelAt(place)];
  if (params.merged == 0 || label < 0) {
    return label;
  }
  return i32(atomicLoad(&order[label]));
}

// With `params.narrow`, two labels to a word, which halves the readback.
@compute @workgroup_size(WORKGROUP)
fn publish(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  if (params.narrow == 0) {
    output[item] = labelAt(item);
  } else {
    output[item] = (labelAt(2 * item) & 0xffff) | (labelAt(2 * item + 1) << 16);
  }
}
