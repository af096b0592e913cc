// Copies a texture into the source buffer as RGBA bytes.
@group(0) @binding(1) var<storage, read_write> source: array<u32>;
@group(0) @binding(15) var image: texture_2d<f32>;

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  let bytes = texelBytes(textureLoad(image, placeOf(item) + vec2i(params.left, params.top), 0), u32(params.texelFlags));
  source[item] = bytes.r | (bytes.g << 8) | (bytes.b << 16) | (bytes.a << 24);
}
