// The last frame's regions and sketch, and how its blocks and regions have moved.
@group(0) @binding(15) var<storage, read> previous: array<i32>;
@group(0) @binding(16) var<storage, read> lastSketch: array<i32>;
@group(0) @binding(17) var<storage, read_write> motions: array<i32>;

fn lastSize() -> vec2i {
  return vec2i(params.lastWidth, params.lastHeight);
}

fn lastCorner() -> vec2i {
  return vec2i(params.lastLeft, params.lastTop);
}

// The nearest pixel stands in for one outside the window.
fn lastRegionAt(place: vec2i) -> i32 {
  let inside = clamp(place, vec2i(0), lastSize() - 1);
  return previous[inside.y * params.lastWidth + inside.x];
}

fn lastColorOf(point: vec2i) -> i32 {
  return lastSketch[point.y * (((params.lastWidth - 1) >> u32(params.lastShift)) + 1) + point.x];
}

fn motionField(record: i32, field: i32) -> i32 {
  return motions[record * MOTION_FIELDS + field];
}

// The record of one corner of a square of four parents.
fn parentAt(first: vec2i, corner: i32) -> i32 {
  let block = clamp(first + vec2i(corner & 1, corner >> 1), vec2i(0), vec2i(params.parentColumns, params.parentRows) - 1);
  return params.parentRecord + block.y * params.parentColumns + block.x;
}
