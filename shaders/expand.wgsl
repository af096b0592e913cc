// Doubles the resolution. A new pixel takes the region of a labelled 4-neighbour, and two neighbours
// that agree stay joined, so every region remains one piece.

// The region of a pixel between the two that lie `offset` before and after it.
fn between(place: vec2i, offset: vec2i) -> i32 {
  let reach = pixelAt(offset);
  return settle(place, -reach, select(-reach, reach, inImage(place + offset)), 0);
}

@compute @workgroup_size(WORKGROUP)
fn sides(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  let corner = placeOf(item) * 2 * params.step;
  for (var axis = 0; axis < 2; axis++) {
    let offset = vec2i(1 - axis, axis) * params.step;
    if (inImage(corner + offset)) {
      labels[pixelAt(corner + offset)] = between(corner + offset, offset);
    }
  }
}

// A middle follows its top and bottom where they agree, and else chooses between left and right.
@compute @workgroup_size(WORKGROUP)
fn middles(invocation: Invocation) {
  let item = itemOf(invocation);
  let place = (placeOf(item) * 2 + 1) * params.step;
  if (item >= params.items || !inImage(place)) {
    return;
  }
  let pixel = pixelAt(place);
  let down = params.step * params.width;
  var region = labels[pixel - down];
  if (place.y + params.step < params.height && labels[pixel + down] != region) {
    region = between(place, vec2i(params.step, 0));
  }
  labels[pixel] = region;
}
