// Per centre: (scaled x, scaled y, spread, its label in the last frame or scaled z), then its colour groups.
@group(0) @binding(6) var<storage, read_write> centers: array<vec4i>;

fn centerOf(label: i32) -> i32 {
  return label * (1 + params.groups);
}

fn colorGap(color: vec4i, center: i32, group: i32) -> i32 {
  let gap = color - centers[center + 1 + group];
  return total(select(gap * gap, abs(gap), params.manhattan != 0));
}

// Scaled positions wrap at 32 bits; the difference of two nearby ones is exact.
fn spaceGap(scaled: vec3i, center: i32) -> i32 {
  let offset = ((scaled - centers[center].xyw) >> vec3u(16)) * vec3i(1, 1, i32(params.depth > 1));
  return i32(u32(dot(offset, offset)) >> select(0u, PULL_SHIFT, params.manhattan != 0));
}
