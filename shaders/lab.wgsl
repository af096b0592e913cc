// Gives each lattice sample its feature. A masked sample's is zero, so hidden colour never counts.
@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  let pixel = pixelAt(toPixels(placeOf(item)));
  let hidden = isMasked(pixel);
  for (var group = 0; group < params.groups; group++) {
    let color = select(vec4u(loadColor(pixel, group)), vec4u(0), hidden);
    features[item * params.groups + group] = color.xz | (color.yw << vec2u(16));
  }
  if (params.warm == 0) {
    clusters[item] = select(UNASSIGNED, MASKED, hidden);
  }
}
