// Writes four channels of a pixel to `source`: as opaque bytes, or as 16-bit levels.
fn storeLevels(pixel: i32, group: i32, levels: vec4u) {
  if (params.byteChannels != 0) {
    source[pixel] = levels.r | (levels.g << 8) | (levels.b << 16) | 0xff000000u;
    return;
  }
  let at = 2 * (pixel * params.groups + group);
  source[at] = levels.x | (levels.y << 16);
  source[at + 1] = levels.z | (levels.w << 16);
}
