// Copies a texture into the source buffer as RGBA bytes.
@group(0) @binding(1) var<storage, read_write> source: array<u32>;
@group(0) @binding(15) var image: texture_2d<f32>;

// An -srgb texture decodes on read; rounding to 8 bits undoes that exactly.
fn encodeSrgb(light: vec3f) -> vec3f {
  return select(1.055 * pow(max(light, vec3f(0.001)), vec3f(1 / 2.4)) - 0.055, light * 12.92, light <= vec3f(0.0031308));
}

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  let texel = textureLoad(image, placeOf(item), 0);
  var color = select(texel.rgb, texel.rrr, params.greyTexture != 0);
  if (params.srgbTexture != 0) {
    color = encodeSrgb(color);
  }
  source[item] = pack4x8unorm(vec4f(color, texel.a));
}
