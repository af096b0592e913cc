@group(0) @binding(8) var<storage, read> output: array<u32>;

// One triangle that covers the target.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
  return vec4f(vec2f(vec2u(index & 1, index >> 1)) * 4 - 1, 0, 1);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
  let color = vec4f(unpackBytes(output[u32(position.y) * style.targetWidth + u32(position.x)])) / 255;
  // An -srgb target encodes on write.
  let level = color.rgb;
  let light = select(pow((level + 0.055) / 1.055, vec3f(2.4)), level / 12.92, level <= vec3f(0.04045));
  return vec4f(select(level, light, style.srgbTarget != 0), color.a);
}
