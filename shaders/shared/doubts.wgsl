// When the resolution doubles, colour settles which of two regions a new cell is in.

// The last frame's `labels`, and each tile's flags.
@group(0) @binding(15) var<storage, read> previous: array<i32>;
@group(0) @binding(14) var<storage, read> tiles: array<i32>;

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

// Whether the cell at `place` is nearer to `rival` than to `own` by over `lead`.
fn prefers(place: vec2i, own: i32, rival: i32, lead: i32) -> bool {
  let middle = min(place * params.step + (params.step - 1) / 2, vec2i(params.width, params.height) - 1);
  let sample = middle >> vec2u(u32(params.shift));
  var balance = lead;
  if (params.warm != 0 && (tiles[tileAt(sample)] & STILL) != 0) {
    // The cell takes the region that it was in. Every fourth frame a strong enough colour may overrule that.
    let was = previous[pixelAt(middle)];
    let side = i32(centers[centerOf(rival)][CENTER_ORIGIN] != was) - i32(centers[centerOf(own)][CENTER_ORIGIN] != was);
    if (side != 0 && ((sample.y / TILE + params.frame) & 3) != 0) {
      return side < 0;
    }
    balance += side * params.margin;
  }
  for (var group = 0; group < params.groups; group++) {
    let color = toFeature(loadLevels(pixelAt(middle), group));
    balance += colorGap(color, centerOf(rival), group) - colorGap(color, centerOf(own), group);
  }
  return balance < 0;
}
