// Makes opaque RGBA bytes or 16-bit levels of any samples. Grey fills three channels, and the padding of levels is zero.
// Adapters do not agree on floating point, so a sample is only compared, as bits, with those at which the level steps.
@group(0) @binding(1) var<storage, read_write> source: array<u32>;
@group(0) @binding(2) var<storage, read> samples: array<u32>;
// Per channel, where its steps begin and end; then the steps, as 64-bit integers or as the bits of floats.
@group(0) @binding(3) var<storage, read> steps: array<vec2u>;

fn loadSample(index: i32) -> vec2u {
  if (params.sampleBytes == 8) {
    return vec2u(samples[2 * index], samples[2 * index + 1]);
  }
  let perWord = 4 / params.sampleBytes;
  let word = samples[index / perWord];
  if (params.floatSamples != 0) {
    return vec2u(0, word);
  }
  let bits = u32(8 * params.sampleBytes);
  let atTop = word << (32 - bits * u32(index % perWord + 1));
  let extended = i32(atTop) >> (32 - bits);
  return select(vec2u(atTop >> (32 - bits), 0), vec2u(vec2i(extended, extended >> 31)), params.signedSamples != 0);
}

// An unsigned number that sorts as the value does.
fn sortKey(value: vec2u) -> vec2u {
  let flip = select(0, 0xffffffffu, params.floatSamples != 0 && (value.y >> 31) != 0);
  return value ^ vec2u(flip, flip | 0x80000000u);
}

fn levelOf(pixel: i32, channel: i32) -> u32 {
  let key = sortKey(loadSample(pixel * params.sampleChannels + channel));
  var range = steps[channel];
  while (range.x < range.y) {
    let middle = (range.x + range.y) / 2;
    range = select(vec2u(middle + 1, range.y), vec2u(range.x, middle), wideLess(key, sortKey(steps[middle])));
  }
  return range.x - steps[channel].x;
}

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  var alpha = u32(OPAQUE_LEVEL);
  if (params.hasAlpha != 0) {
    alpha = levelOf(item, params.bands);
  }
  for (var group = 0; group < params.groups; group++) {
    var levels = vec4u(0);
    for (var lane = 0; lane < min(4, params.channels - 4 * group); lane++) {
      let level = levelOf(item, select(4 * group + lane, 0, params.bands == 1));
      levels[lane] = (level * alpha + u32(params.groundLevel) * (OPAQUE_LEVEL - alpha) + OPAQUE_LEVEL / 2) / OPAQUE_LEVEL;
    }
    storeLevels(item, group, levels);
  }
}
