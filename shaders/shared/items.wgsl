// `Params` and the layout constants are generated from the TypeScript that defines them.
@group(0) @binding(0) var<uniform> params: Params;

struct Invocation {
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) local: u32,
}

// Dispatches are 2-D only to get past 65,535 workgroups. Items from `params.items` on must return.
fn itemOf(invocation: Invocation) -> i32 {
  return i32((invocation.group.y * invocation.groups.x + invocation.group.x) * WORKGROUP + invocation.local);
}

// An item's column and row in the pass's extent.
fn placeOf(item: i32) -> vec2i {
  return vec2i(item % params.across, item / params.across);
}

fn sampleAt(place: vec2i) -> i32 {
  return place.y * params.latticeWidth + place.x;
}

fn pixelAt(place: vec2i) -> i32 {
  return place.y * params.width + place.x;
}

// The tile that holds a lattice sample.
fn tileAt(place: vec2i) -> i32 {
  return place.y / TILE * params.tileColumns + place.x / TILE;
}

// From lattice coordinates to pixel coordinates.
fn toPixels(place: vec2i) -> vec2i {
  return place << vec2u(u32(params.shift));
}

fn unpackGroup(packed: vec2u) -> vec4i {
  return vec4i(vec4u(packed.x & 0xffff, packed.x >> 16, packed.y & 0xffff, packed.y >> 16));
}

fn total(values: vec4i) -> i32 {
  return values.x + values.y + values.z + values.w;
}
