// Per lattice sample: `params.groups` groups of four 16-bit values, and its cluster.
@group(0) @binding(4) var<storage, read_write> features: array<vec2u>;
@group(0) @binding(5) var<storage, read_write> clusters: array<i32>;

fn feature(sample: i32, group: i32) -> vec4i {
  return unpackGroup(features[sample * params.groups + group]);
}

// Manhattan distance between two samples' features.
fn contrast(one: i32, other: i32) -> i32 {
  var sum = 0;
  for (var group = 0; group < params.groups; group++) {
    sum += total(abs(feature(one, group) - feature(other, group)));
  }
  return sum;
}

fn onLattice(place: vec2i) -> bool {
  return all(place >= vec2i(0)) && all(place < vec2i(params.latticeWidth, params.latticeHeight));
}
