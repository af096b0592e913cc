// Gives each pixel of a mask's rim its region. No pixel that is read is written.
// Pairs: the pixel, and the one whose region it takes, or the complement of a region.
@group(0) @binding(1) var<storage, read> rim: array<vec2i>;

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item < params.items) {
    labels[rim[item].x] = select(labels[max(rim[item].y, 0)], ~rim[item].y, rim[item].y < 0);
  }
}
