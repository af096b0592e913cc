@group(0) @binding(3) var<storage, read> mask: array<u32>;

fn isMasked(pixel: i32) -> bool {
  return params.masked != 0 && ((mask[pixel >> 2] >> (u32(pixel & 3) * 8)) & 255) == 0;
}
