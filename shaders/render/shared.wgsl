// `Style` and the constants are generated from the renderer. Colours are packed RGBA words.
@group(0) @binding(0) var<uniform> style: Style;
// The picture is in `image`, or else in `pixels`.
@group(0) @binding(1) var image: texture_2d<f32>;
@group(0) @binding(2) var<storage, read> pixels: array<u32>;
// `pixels` and `labels` begin at the rows that `style` names.
@group(0) @binding(3) var<storage, read> labels: array<i32>;
// The 256 levels, then the arrays of the view's two axes, at the offsets in `style`.
@group(0) @binding(4) var<storage, read> tables: array<u32>;

fn labelAt(place: vec2u) -> i32 {
  return labels[(place.y - style.labelsTop) * style.width + place.x];
}

fn pictureAt(place: vec2u) -> vec3u {
  if (style.usePixels != 0) {
    return unpackBytes(pixels[(place.y - style.pixelsTop) * style.width + place.x]).rgb;
  }
  let bytes = texelBytes(textureLoad(image, place, 0), style.texelFlags);
  let color = vec3u(unpackBytes(tables[bytes.r]).r, unpackBytes(tables[bytes.g]).g, unpackBytes(tables[bytes.b]).b);
  return overGrey(color, select(bytes.a, 255, style.alphaIsData != 0));
}

// The index of a thread in a dispatch of WORKGROUP threads each.
fn itemOf(id: vec3u, groups: vec3u) -> u32 {
  return id.y * groups.x * WORKGROUP + id.x;
}
