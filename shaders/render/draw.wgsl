// Per region: its fill and its highlight. Per pixel: one bit for a centre's dot.
@group(0) @binding(4) var<storage, read> paints: array<vec2u>;
@group(0) @binding(5) var<storage, read> dots: array<u32>;

fn blend(under: vec3u, paint: u32) -> vec3u {
  let over = unpackBytes(paint);
  return (under * (255 - over.a) + over.rgb * over.a + 127) / 255;
}

// One triangle that covers the target.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(vec2f(vec2u(index & 1, index >> 1)) * 4 - 1, 0, 1);
}

// Boundaries are found between the target's pixels, so they stay one pixel wide at any scale.
@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
  let place = vec2u(position.xy) * vec2u(style.width, style.height) / vec2u(style.targetWidth, style.targetHeight);
  let next = min((vec2u(position.xy) + 1) * vec2u(style.width, style.height) / vec2u(style.targetWidth, style.targetHeight), vec2u(style.width, style.height) - 1);
  let pixel = place.y * style.width + place.x;
  let region = labels[pixel];
  var color = pictureAt(place);
  if (region >= 0) {
    color = blend(blend(color, paints[region].x), paints[region].y);
  }
  if (labels[place.y * style.width + next.x] != region || labels[next.y * style.width + place.x] != region) {
    color = blend(color, style.boundary);
  }
  if (style.center != 0 && ((dots[pixel >> 5] >> (pixel & 31)) & 1) != 0) {
    color = blend(color, style.center);
  }
  // An -srgb target encodes on write.
  let level = vec3f(color) / 255;
  let light = select(pow((level + 0.055) / 1.055, vec3f(2.4)), level / 12.92, level <= vec3f(0.04045));
  return vec4f(select(level, light, style.srgbTarget != 0), 1);
}
