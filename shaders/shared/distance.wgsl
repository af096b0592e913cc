// `color` is the sample's first group, which the caller keeps in registers.
fn wholeColorGap(sample: i32, color: vec4i, center: i32) -> i32 {
  var gap = colorGap(color, center, 0);
  for (var group = 1; group < params.groups; group++) {
    gap += colorGap(feature(sample, group), center, group);
  }
  return gap;
}

fn distanceTo(cluster: i32, sample: i32, color: vec4i, scaled: vec3i) -> i32 {
  let center = centerOf(cluster);
  var gap = wholeColorGap(sample, color, center);
  if (params.adaptiveGain != 0) {
    gap = gap * params.adaptiveGain / centers[center][CENTER_SPREAD];
  }
  return gap + spaceGap(scaled, center);
}
