// Writes four channels of a pixel to `source`: as opaque bytes, or as 16-bit levels. A lone level takes a word.
fn storeLevels(pixel: i32, group: i32, levels: vec4u) {
  if (params.byteChannels != 0) {
    source[pixel] = levels.r | (levels.g << 8) | (levels.b << 16) | 0xff000000u;
    return;
  }
  if (params.levelLanes == 1) {
    source[pixel] = levels.x;
    return;
  }
  let at = 2 * (pixel * params.groups + group);
  source[at] = levels.x | (levels.y << 16);
  source[at + 1] = levels.z | (levels.w << 16);
}
