// Each term is rounded alone, so a browser's premultiplied copy of a pixel gives the same value.
fn overGrey(color: vec3u, alpha: u32) -> vec3u {
  return (color * alpha + 127) / 255 + (128 * (255 - alpha) + 127) / 255;
}

// A texel as RGBA bytes. An -srgb texture decodes on read; encoding and rounding undoes that.
fn texelBytes(texel: vec4f, grey: bool, srgb: bool) -> u32 {
  var color = select(texel.rgb, texel.rrr, grey);
  if (srgb) {
    color = select(1.055 * pow(max(color, vec3f(0.001)), vec3f(1 / 2.4)) - 0.055, color * 12.92, color <= vec3f(0.0031308));
  }
  return pack4x8unorm(vec4f(color, texel.a));
}
