// Gaussian smoothing from `halfway` to `source`, along the axis `phase`. A swapped pass binds each as the other.
// Masked pixels and the outside carry no weight. Levels have 15 bits, so twice the sums stay under 2^32.
@group(0) @binding(1) var<storage, read_write> source: array<u32>;
@group(0) @binding(2) var<storage, read> halfway: array<u32>;
@group(0) @binding(4) var<storage, read> weights: array<u32>;

fn loadLevels(pixel: i32, group: i32) -> vec4u {
  if (params.byteChannels != 0) {
    return unpackBytes(halfway[pixel]);
  }
  let at = 2 * (pixel * params.groups + group);
  return vec4u(unpackGroup(vec2u(halfway[at], halfway[at + 1])));
}

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  let place = vec3i(placeOf(item), slice)[params.phase];
  let jump = vec3i(1, params.width, params.sliceItems)[params.phase];
  let middle = params.phase * (2 * params.blurRadius + 1) + params.reach;
  let last = min(params.reach, vec3i(params.width, params.height, params.depth)[params.phase] - 1 - place);
  for (var group = 0; group < params.groups; group++) {
    var sums = vec4u(0);
    var whole = 0u;
    for (var offset = -min(params.reach, place); offset <= last; offset++) {
      let neighbor = item + offset * jump;
      let weight = select(weights[middle + offset], 0, isMasked(neighbor));
      sums += weight * loadLevels(neighbor, group);
      whole += weight;
    }
    storeLevels(item, group, (2 * sums + whole) / max(2 * whole, 1));
  }
}
