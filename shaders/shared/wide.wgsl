// Unsigned 64-bit arithmetic on (low word, high word).

fn wideAdd(one: vec2u, other: u32) -> vec2u {
  return vec2u(one.x + other, one.y + u32(one.x + other < other));
}

fn wideSubtract(one: vec2u, other: vec2u) -> vec2u {
  return vec2u(one.x - other.x, one.y - other.y - u32(one.x < other.x));
}

fn wideLess(one: vec2u, other: vec2u) -> bool {
  return one.y < other.y || (one.y == other.y && one.x < other.x);
}

// `divisor` is under 2^31.
fn wideDivide(dividend: vec2u, divisor: u32) -> vec2u {
  if (dividend.y == 0) {
    return vec2u(dividend.x / divisor, 0);
  }
  var remainder = dividend.y % divisor;
  var low = 0u;
  for (var bit = 0u; bit < 32; bit++) {
    remainder = (remainder << 1) | ((dividend.x >> (31 - bit)) & 1);
    let fits = u32(remainder >= divisor);
    remainder -= fits * divisor;
    low = (low << 1) | fits;
  }
  return vec2u(low, dividend.y / divisor);
}
