// A sketch is the colour of one pixel in each square of a frame, as bytes. The next frame is matched against it.

// The pixel of one point of a sketch whose squares are 2^shift wide.
fn pointAt(point: vec2i, shift: i32, size: vec2i) -> vec2i {
  return min((point << vec2u(u32(shift))) + (1i << u32(shift)) / 2, size - 1);
}

fn windowSize() -> vec2i {
  return vec2i(params.width, params.height);
}

// The nearest pixel of this frame as three bytes, or `MASKED`. Every third channel is averaged into one byte,
// and one channel fills all three.
fn colorAt(place: vec2i) -> i32 {
  let pixel = pixelAt(clamp(place, vec2i(0), windowSize() - 1));
  if (isMasked(pixel)) {
    return MASKED;
  }
  if (params.byteChannels != 0) {
    return dot(vec3i(loadBytes(pixel)), vec3i(1, 0x100, 0x10000));
  }
  var lanes = vec3i(0);
  for (var channel = 0; channel < params.channels; channel++) {
    lanes += select(vec3i(0), vec3i(loadLevels(pixel, channel / 4)[channel % 4]), vec3i(0, 1, 2) == vec3i(channel % 3));
  }
  lanes = select(lanes.xxx, lanes, vec3i(0, 1, 2) < vec3i(params.channels));
  let bytes = min(lanes * LIKE_LIMIT / (max(params.likeLimit, 1) * ((params.channels + 2) / 3)), vec3i(255));
  return dot(bytes, vec3i(1, 0x100, 0x10000));
}
