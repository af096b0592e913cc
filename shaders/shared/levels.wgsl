// The labels that a pass after the merge reads: a level whose cells are 2^DOUBLINGS times as wide as those that it writes.
@group(0) @binding(13) var<storage, read> draft: array<i32>;

fn levelSize(step: i32) -> vec2i {
  return (vec2i(params.width, params.height) + step - 1) / step;
}

// Outside the image, the nearest cell stands in.
fn draftedIn(z: i32, parent: vec2i) -> i32 {
  let size = levelSize(params.step << DOUBLINGS);
  let place = clamp(parent, vec2i(0), size - 1);
  return draft[(z * size.y + place.y) * size.x + place.x];
}

fn drafted(parent: vec2i) -> i32 {
  return draftedIn(slice, parent);
}

fn isSlice(z: i32) -> bool {
  return z >= 0 && z < params.depth;
}
