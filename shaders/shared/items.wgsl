// `Params` and the layout constants are generated from the TypeScript that defines them.
@group(0) @binding(0) var<uniform> params: Params;

struct Invocation {
  @builtin(workgroup_id) group: vec3u,
  @builtin(num_workgroups) groups: vec3u,
  @builtin(local_invocation_index) local: u32,
}

// The slice that this thread works in, and its first item. Places are within it.
var<private> slice: i32;
var<private> firstItem: i32;

// Dispatches are 2-D only to get past 65,535 workgroups. Items from `params.items` on must return.
fn itemOf(invocation: Invocation) -> i32 {
  let item = i32((invocation.group.y * invocation.groups.x + invocation.group.x) * WORKGROUP + invocation.local);
  if (params.depth > 1) {
    let index = item / params.sliceItems;
    firstItem = index * params.sliceItems;
    slice = index + params.skipsSlices * (index + params.phase);
  }
  return item;
}

// An item's column and row in the pass's extent.
fn placeOf(item: i32) -> vec2i {
  return vec2i((item - firstItem) % params.across, (item - firstItem) / params.across);
}

fn sampleAt(place: vec2i) -> i32 {
  return (slice * params.latticeHeight + place.y) * params.latticeWidth + place.x;
}

fn pixelAt(place: vec2i) -> i32 {
  return (slice * params.height + place.y) * params.width + place.x;
}

fn cellSize() -> vec3i {
  return vec3i(params.cellWidth, params.cellHeight, params.cellDepth);
}

fn clusterScale() -> vec3i {
  return vec3i(params.clusterScaleX, params.clusterScaleY, params.clusterScaleZ);
}

fn clusterAt(cell: vec3i) -> i32 {
  return (cell.z * params.rows + cell.y) * params.columns + cell.x;
}

// The tile that holds a lattice sample.
fn tileAt(place: vec2i) -> i32 {
  return place.y / TILE * params.tileColumns + place.x / TILE;
}

// From lattice coordinates to those of a pixel, with its slice.
fn toPixels(place: vec2i) -> vec3i {
  return vec3i(place << vec2u(u32(params.shift)), slice);
}

fn unpackGroup(packed: vec2u) -> vec4i {
  return vec4i(vec4u(packed.x & 0xffff, packed.x >> 16, packed.y & 0xffff, packed.y >> 16));
}

fn total(values: vec4i) -> i32 {
  return values.x + values.y + values.z + values.w;
}
