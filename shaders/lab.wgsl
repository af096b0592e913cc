// Gives each lattice sample its feature. A masked sample's is zero, so hidden colour never counts.

// A sample is the mean of a grid of probes in its block. Those unlike the middle one count as the middle one, so
// edges stay sharp. But where nearly all around the block is like the middle, they are a line or a spot, and the
// sample is their mean.

fn levelsAt(place: vec2i, group: i32) -> vec4i {
  return loadLevels(pixelAt(clamp(place, vec2i(0), vec2i(params.width, params.height) - 1)), group);
}

fn isLike(levels: vec4i, middle: vec4i) -> bool {
  return all(levels - middle >= vec4i(-params.likeLimit)) && all(levels - middle < vec4i(params.likeLimit));
}

// The sample's levels, and the plain mean of its probes.
fn sampleLevels(corner: vec2i, group: i32) -> array<vec4i, 2> {
  let step = 1i << u32(params.shift);
  let spacing = step / params.probes;
  let first = corner + spacing / 2;
  let middlePlace = min(first + params.middleProbe * spacing, vec2i(params.width, params.height) - 1);
  let middle = levelsAt(middlePlace, group);
  let probes = params.probes * params.probes;
  var sum = vec4i(0);
  var unlikeSum = vec4i(0);
  var unlike = 0;
  for (var probe = 0; probe < probes; probe++) {
    let levels = levelsAt(first + vec2i(probe % params.probes, probe / params.probes) * spacing, group);
    if (isLike(levels, middle)) {
      sum += levels;
    } else {
      unlikeSum += levels;
      unlike++;
    }
  }
  var unlikeAround = 0;
  for (var around = 0; around < 9 && unlike > 0; around++) {
    let place = middlePlace + (vec2i(around % 3, around / 3) - 1) * AROUND_STEPS * step;
    let sample = clamp(place, vec2i(0), vec2i(params.width, params.height) - 1) >> vec2u(u32(params.shift));
    unlikeAround += i32(!isMasked(sampleAt(sample)) && !isLike(levelsAt(place, group), middle));
  }
  let isThin = unlike > 0 && unlikeAround <= MOST_UNLIKE_AROUND;
  return array(select((sum + unlike * middle) / probes, unlikeSum / max(unlike, 1), isThin), (sum + unlikeSum) / probes);
}

fn storeFeature(sample: i32, group: i32, color: vec4i) {
  features[sample * params.groups + group] = vec2u(color.xz | (color.yw << vec2u(16)));
}

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  let place = toPixels(placeOf(item)).xy;
  let hidden = isMasked(item);
  for (var group = 0; group < params.groups; group++) {
    let levels = sampleLevels(place, group);
    storeFeature(item, group, select(toFeature(levels[0]), vec4i(0), hidden));
    if (params.plainOffset != 0) {
      storeFeature(item + params.plainOffset, group, toFeature(levels[1]));
    }
  }
  if (params.warm == 0) {
    clusters[item] = select(UNASSIGNED, MASKED, hidden);
  }
}
