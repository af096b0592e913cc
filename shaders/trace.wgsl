// Pairs the new region of the middle pixel of each square with its origin.
@group(0) @binding(18) var<storage, read_write> traces: array<vec2i>;

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  let middle = middleOf(placeOf(item));
  traces[item] = vec2i(labels[pixelAt(middle)], originOf(middle));
}
