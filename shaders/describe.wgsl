// Writes each cluster's mean position, area and colour as floats, for the caller's own shaders.
@group(0) @binding(22) var<storage, read_write> summary: array<f32>;
// Per channel: the gain and offset from steps to the caller's units.
@group(0) @binding(23) var<storage, read> units: array<vec2f>;

fn meanOf(cluster: i32, field: i32) -> f32 {
  return dot(vec2f(loadSum(cluster, field)), vec2f(1, 4294967296.0)) / max(f32(loadSum(cluster, SUM_COUNT).x), 1);
}

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  let at = item * (3 + params.channels);
  let count = f32(loadSum(item, SUM_COUNT).x);
  // A sample's position is its block's first pixel.
  let toMiddle = select(0, f32((1i << u32(params.shift)) - 1) / 2, count > 0);
  summary[at] = meanOf(item, SUM_X) + toMiddle;
  summary[at + 1] = meanOf(item, SUM_Y) + toMiddle;
  summary[at + 2] = ldexp(count, 2 * params.shift);
  for (var channel = 0; channel < params.channels; channel++) {
    let value = meanOf(item, SUM_COLOR + channel) * units[channel].x + units[channel].y;
    summary[at + 3 + channel] = select(0, value, count > 0);
  }
}
