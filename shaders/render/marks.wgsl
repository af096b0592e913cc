// The twin of src/render/marks.ts. Places are in subpixels of the output.
// Per region: its centroid's pixel, or a place outside every source.
@group(0) @binding(7) var<storage, read> centroids: array<vec2u>;
// Per output pixel, for now: the lines' coverage in the low byte, and the dots' in the next.
@group(0) @binding(8) var<storage, read_write> output: array<atomic<u32>>;

// Rounded down. `square` is under 2^26, and adapters differ in the last bits of `sqrt`.
fn wholeRoot(square: i32) -> i32 {
  let near = i32(sqrt(f32(max(square, 1))) + 0.5);
  return near - i32(near * near > square);
}

// Lines are finished before dots begin, so a dot finds the low byte settled.
fn stroke(start: vec2i, end: vec2i, isDot: bool) {
  let reach = i32(select(style.lineReach, style.dotReach, isDot));
  let middle = SUBPIXELS / 2 + i32(select(style.lineShift, 0, isDot));
  let along = end - start;
  let first = max((min(start, end) - reach - middle + SUBPIXELS) / SUBPIXELS, vec2i(0));
  let last = min((max(start, end) + reach - middle) / SUBPIXELS, vec2i(vec2u(style.targetWidth, style.targetHeight)) - 1);
  for (var row = first.y; row <= last.y; row++) {
    for (var column = first.x; column <= last.x; column++) {
      var offset = vec2i(column, row) * SUBPIXELS + middle - start;
      if (all(along != vec2i(0))) {
        // A slanted stroke is at most two pixels each way, so the product is under 2^23.
        offset -= along * clamp(dot(offset, along), 0, dot(along, along)) / dot(along, along);
      } else {
        offset -= clamp(offset, min(along, vec2i(0)), max(along, vec2i(0)));
      }
      let amount = u32(clamp(reach - wholeRoot(dot(offset, offset)), 0, SUBPIXELS));
      let pixel = u32(row) * style.targetWidth + u32(column);
      if (amount > 0 && isDot) {
        atomicMax(&output[pixel], (amount << 8) | (atomicLoad(&output[pixel]) & 255));
      } else if (amount > 0) {
        atomicMax(&output[pixel], amount);
      }
    }
  }
}

// `halves` counts halves of a source pixel, as the view's places do.
fn placeOf(halves: vec2u) -> vec2i {
  return bitcast<vec2i>(vec2u(tables[style.columnPlaces + halves.x], tables[style.rowPlaces + halves.y]));
}

// One thread for each corner where four source pixels meet.
@compute @workgroup_size(WORKGROUP)
fn markBoundaries(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let first = vec2u(style.firstColumn, style.firstRow);
  let size = vec2u(style.endColumn, style.endRow) - first;
  let corner = vec2u(itemOf(id, groups) % (size.x + 1), itemOf(id, groups) / (size.x + 1));
  if (corner.y > size.y) {
    return;
  }
  let before = first + max(corner, vec2u(1)) - 1;
  let after = first + min(corner, size - 1);
  let northWest = labelAt(before);
  let northEast = labelAt(vec2u(after.x, before.y));
  let southWest = labelAt(vec2u(before.x, after.y));
  let southEast = labelAt(after);
  // West and north, then east and south.
  let armsBefore = vec2i(northWest) != vec2i(southWest, northEast);
  let armsAfter = vec2i(southEast) != vec2i(northEast, southWest);
  if (!any(armsBefore | armsAfter)) {
    return;
  }
  let middle = placeOf(2 * corner + 1);
  let start = select(middle, placeOf(2 * corner), armsBefore);
  let end = select(middle, placeOf(2 * corner + 2), armsAfter);
  if (all(armsBefore != armsAfter) && style.squareCorners == 0) {
    let tip = select(end, start, armsBefore);
    stroke(vec2i(tip.x, middle.y), vec2i(middle.x, tip.y), false);
    return;
  }
  if (armsBefore.x || armsAfter.x) {
    stroke(vec2i(start.x, middle.y), vec2i(end.x, middle.y), false);
  }
  if (armsBefore.y || armsAfter.y) {
    stroke(vec2i(middle.x, start.y), vec2i(middle.x, end.y), false);
  }
}

@compute @workgroup_size(WORKGROUP)
fn markCenters(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let region = itemOf(id, groups);
  if (region >= style.count) {
    return;
  }
  let first = vec2u(style.firstColumn, style.firstRow);
  let centroid = centroids[region];
  if (all(centroid >= first) && all(centroid < vec2u(style.endColumn, style.endRow))) {
    let place = placeOf(2 * (centroid - first) + 2);
    stroke(place, place, true);
  }
}
