// Bytes, or 16-bit levels when `params.byteChannels` is 0.
@group(0) @binding(1) var<storage, read> source: array<u32>;
@group(0) @binding(2) var<storage, read> tables: array<u32>;

const ROUND = 1 << 13;

fn table(index: i32) -> i32 {
  return i32((tables[index >> 1] >> (u32(index & 1) * 16)) & 0xffff);
}

fn loadBytes(pixel: i32) -> vec3u {
  let channels = u32(params.byteChannels);
  let first = u32(pixel) * channels;
  let skipped = (first & 3) * 8;
  var word = source[first >> 2] >> skipped;
  if (skipped + channels * 8 > 32) {
    word |= source[(first >> 2) + 1] << (32 - skipped);
  }
  let bytes = unpackBytes(word);
  let color = select(bytes.xxx, bytes.xyz, channels > 2);
  let alpha = select(255u, select(bytes.y, bytes.w, channels > 2), (channels & 1) == 0);
  if (alpha == 255) {
    return color;
  }
  return overGrey(color, alpha);
}

// CIE's f of one row of the XYZ matrix. Products stay under 2^30.
fn response(light: vec3i, weights: vec3i) -> i32 {
  return table(LINEAR_ENTRIES + ((dot(light, weights) + ROUND) >> 14));
}

// Four channels of a pixel: sRGB from 0 to 4080, or raw data.
fn loadLevels(pixel: i32, group: i32) -> vec4i {
  if (params.levelLanes == 1) {
    return vec4i(i32(source[pixel]), 0, 0, 0);
  }
  if (params.byteChannels == 0) {
    let at = 2 * (pixel * params.groups + group);
    return unpackGroup(vec2u(source[at], source[at + 1]));
  }
  return vec4i(vec4u(loadBytes(pixel) * LINEAR_SUBSTEPS, 0));
}

fn toFeature(levels: vec4i) -> vec4i {
  if (params.raw != 0) {
    return levels;
  }
  let light = vec3i(table(levels.r), table(levels.g), table(levels.b));
  let x = response(light, vec3i(X_RED, X_GREEN, X_BLUE));
  let y = response(light, vec3i(Y_RED, Y_GREEN, Y_BLUE));
  let z = response(light, vec3i(Z_RED, Z_GREEN, Z_BLUE));
  let gains = vec3i(params.lightnessGain, params.redGreenGain, params.yellowBlueGain);
  return vec4i(((vec3i(y, x - y, y - z) * gains + ROUND) >> vec3u(14)) + vec3i(0, CHROMA_BIAS, CHROMA_BIAS), 0);
}
