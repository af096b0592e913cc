// Copies a texture into the source buffer as RGBA bytes.
@group(0) @binding(1) var<storage, read_write> source: array<u32>;
@group(0) @binding(15) var image: texture_2d<f32>;

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  source[item] = texelBytes(textureLoad(image, placeOf(item), 0), params.greyTexture != 0, params.srgbTexture != 0);
}
