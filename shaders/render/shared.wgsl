// `Style` and the constants are generated from the renderer. Colours are packed RGBA words.
@group(0) @binding(0) var<uniform> style: Style;
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var<storage, read> labels: array<i32>;

fn pictureAt(place: vec2u) -> vec3u {
  let bytes = texelBytes(textureLoad(image, place, 0), style.texelFlags);
  return overGrey(bytes.rgb, bytes.a);
}
