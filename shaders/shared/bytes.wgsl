fn unpackBytes(word: u32) -> vec4u {
  return (vec4u(word) >> vec4u(0, 8, 16, 24)) & vec4u(255);
}

// Each term is rounded alone, so a browser's premultiplied copy of a pixel gives the same value.
fn overGrey(color: vec3u, alpha: u32) -> vec3u {
  return (color * alpha + 127) / 255 + (128 * (255 - alpha) + 127) / 255;
}

// The byte nearest to 255 * value, with halves rounded up and NaN as 0. It works on the float's bits, since
// adapters may round a product either way. From 2^-9 to 1, value is a 24-bit mantissa * 2^(exponent - 150).
fn nearestBytes(value: vec4f) -> vec4u {
  let bits = bitcast<vec4u>(value);
  let within = clamp(bits, vec4u(0x3b000000), vec4u(0x3f800000));
  let mantissa = (within & vec4u(0x7fffff)) | vec4u(0x800000);
  let halves = (mantissa * 255) >> (149 - (within >> vec4u(23)));
  // Past infinity's bits lie the NaNs and the negatives.
  return select((halves + 1) >> vec4u(1), vec4u(0), bits > vec4u(0x7f800000));
}

// A texel as RGBA bytes with straight alpha. An -srgb texture decodes on read; encoding and rounding undoes that.
fn texelBytes(texel: vec4f, flags: u32) -> vec4u {
  var color = select(texel.rgb, texel.rrr, (flags & TEXEL_GREY) != 0);
  if ((flags & TEXEL_SRGB) != 0) {
    color = select(1.055 * pow(max(color, vec3f(0.001)), vec3f(1 / 2.4)) - 0.055, color * 12.92, color <= vec3f(0.0031308));
  }
  let bytes = nearestBytes(vec4f(color, texel.a));
  if ((flags & TEXEL_PREMULTIPLIED) == 0 || bytes.a == 255) {
    return bytes;
  }
  return vec4u(min((bytes.rgb * 255 + bytes.a / 2) / max(bytes.a, 1), vec3u(255)), bytes.a);
}
