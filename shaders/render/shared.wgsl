// Colours are packed RGBA words.
struct Style {
  size: vec2u,
  targetSize: vec2u,
  count: u32,
  useMeans: u32,
  boundary: u32,
  center: u32,
  texelFlags: u32,
  srgbTarget: u32,
}

@group(0) @binding(0) var<uniform> style: Style;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var<storage, read> labels: array<i32>;

fn pictureAt(place: vec2u) -> vec3u {
  let bytes = texelBytes(textureLoad(image, place, 0), style.texelFlags);
  return overGrey(bytes.rgb, bytes.a);
}
