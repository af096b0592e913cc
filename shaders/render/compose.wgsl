// The twin of src/render/compose.ts.
// Per region: its fill and its highlight.
@group(0) @binding(6) var<storage, read> paints: array<vec2u>;
// Per output pixel: the coverage of the marks, which its colour replaces.
@group(0) @binding(8) var<storage, read_write> output: array<u32>;

fn blend(under: vec3u, paint: u32, coverage: u32) -> vec3u {
  let over = unpackBytes(paint);
  let alpha = over.a * coverage / SUBPIXELS;
  return (under * (255 - alpha) + over.rgb * alpha + 127) / 255;
}

fn paintedAt(place: vec2u) -> vec3u {
  let region = labelAt(place);
  if (region < 0) {
    return pictureAt(place);
  }
  return blend(blend(pictureAt(place), paints[region].x, SUBPIXELS), paints[region].y, SUBPIXELS);
}

@compute @workgroup_size(WORKGROUP)
fn compose(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let pixel = itemOf(id, groups);
  if (pixel >= style.targetWidth * style.targetHeight) {
    return;
  }
  let at = vec2u(style.columnStarts + pixel % style.targetWidth, style.rowStarts + pixel / style.targetWidth);
  let start = vec2u(tables[at.x], tables[at.y]);
  let end = vec2u(tables[at.x + 1], tables[at.y + 1]);
  var sum = vec3u(1 << 15);
  for (var row = start.y; row < end.y; row++) {
    for (var column = start.x; column < end.x; column++) {
      let tap = vec2u(tables[style.columnTaps + column], tables[style.rowTaps + row]);
      let weight = (tap & vec2u(255)) + 1;
      sum += paintedAt(tap >> vec2u(8)) * weight.x * weight.y;
    }
  }
  let marks = unpackBytes(output[pixel]);
  let color = blend(blend(sum >> vec3u(16), style.boundary, marks.x), style.center, marks.y);
  output[pixel] = select(0, color.r | (color.g << 8) | (color.b << 16) | 0xff000000, all(start < end));
}
