// Keeps a sparse copy of the frame for the next one.
@group(0) @binding(18) var<storage, read_write> sketch: array<i32>;

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  sketch[item] = colorAt(pointAt(placeOf(item), firstLeadingBit(params.step), windowSize()));
}
