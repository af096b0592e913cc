// Gives each lattice sample its feature. A masked sample's is zero, so hidden colour never counts.

// On a coarse lattice a sample is 4/16 its own pixel and 3/16 each diagonal neighbour, which quiets
// texture. A neighbour that is `blurLimit` or more away counts as the pixel itself, so edges stay sharp.
fn blurredLevels(place: vec2i, group: i32) -> vec4i {
  let own = loadLevels(pixelAt(place), group);
  var sum = 16 * own + 8;
  for (var corner = 0; corner < 4 && params.shift > 0; corner++) {
    let neighbor = clamp(place + vec2i(2 * (corner & 1), corner & 2) - 1, vec2i(0), vec2i(params.width, params.height) - 1);
    let gap = loadLevels(pixelAt(neighbor), group) - own;
    sum += select(vec4i(0), 3 * gap, all(gap >= vec4i(-params.blurLimit)) && all(gap < vec4i(params.blurLimit)));
  }
  return sum >> vec4u(4);
}

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  let place = toPixels(placeOf(item));
  let hidden = isMasked(pixelAt(place));
  for (var group = 0; group < params.groups; group++) {
    let color = select(vec4u(toFeature(blurredLevels(place, group))), vec4u(0), hidden);
    features[item * params.groups + group] = color.xz | (color.yw << vec2u(16));
  }
  if (params.warm == 0) {
    clusters[item] = select(UNASSIGNED, MASKED, hidden);
  }
}
