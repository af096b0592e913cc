// When the resolution doubles, colour settles which of two regions a new cell is in.

// The last frame's `labels`.
@group(0) @binding(15) var<storage, read> previous: array<i32>;

// The distance between two regions' colours. No pixel can favour one of them by more, nor ever cross a mask's edge.
fn gapBetween(one: i32, other: i32) -> i32 {
  if (min(one, other) == MASKED) {
    return NEVER;
  }
  var gap = 0;
  for (var group = 0; group < params.groups; group++) {
    gap += colorGap(centers[centerOf(one) + 1 + group], centerOf(other), group);
  }
  return gap;
}

// Whether a pixel, moved back by a region's shift, was in that region's origin.
fn wasIn(pixel: vec2i, center: vec4i) -> bool {
  let shift = center[CENTER_SHIFT] * params.merged;
  let place = pixel - vec2i(shift >> 17, (shift << 15) >> 16);
  let isInside = all(place >= vec2i(0)) && all(place < vec2i(params.lastWidth, params.lastHeight));
  return isInside && previous[place.y * params.lastWidth + place.x] == center[CENTER_ORIGIN];
}

// Whether the cell at `place` is nearer to `rival` than to `own` by over `lead`, where colour has a say. In a video, a cell that
// just one of the two has moved onto goes to that one. Unless both are firm, colour may overrule that by the margin and the votes.
fn prefers(place: vec2i, own: i32, rival: i32, lead: i32, heedsColor: bool) -> bool {
  let middle = min(place * params.step + (params.step - 1) / 2, vec2i(params.width, params.height) - 1);
  var balance = lead;
  if (params.warm != 0) {
    let first = centers[centerOf(own)];
    let second = centers[centerOf(rival)];
    let toRival = wasIn(middle, second);
    if (toRival != wasIn(middle, first)) {
      if (!heedsColor || (first[CENTER_SHIFT] & second[CENTER_SHIFT] & params.merged) != 0) {
        return toRival;
      }
      balance = select(max(lead, 0) + params.margin, min(lead, 0) - params.margin, toRival);
    }
  }
  if (!heedsColor) {
    return false;
  }
  for (var group = 0; group < params.groups; group++) {
    let color = toFeature(loadLevels(pixelAt(middle), group));
    balance += colorGap(color, centerOf(rival), group) - colorGap(color, centerOf(own), group);
  }
  return balance < 0;
}
