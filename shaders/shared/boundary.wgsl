// The last frame's `labels`, and each tile's flags.
@group(0) @binding(13) var<storage, read> previous: array<i32>;
@group(0) @binding(14) var<storage, read> tiles: array<i32>;

// The region of the pixel `toBefore` away, unless that of the one `toAfter` away is nearer by over `extraCost`.
fn settle(place: vec2i, toBefore: i32, toAfter: i32, extraCost: i32) -> i32 {
  let pixel = pixelAt(place);
  let before = labels[pixel + toBefore];
  let after = labels[pixel + toAfter];
  if (before == after) {
    return before;
  }
  var gain = extraCost;
  let sample = place >> vec2u(u32(params.shift));
  if (params.warm != 0 && (tiles[tileAt(sample)] & STILL) != 0) {
    // The pixel stays in the region that it was in. Every fourth frame a strong enough colour may overrule that.
    let was = previous[pixel];
    let side = i32(centers[centerOf(after)][CENTER_ORIGIN] != was) - i32(centers[centerOf(before)][CENTER_ORIGIN] != was);
    if (side != 0 && ((sample.y / TILE + params.frame) & 3) != 0) {
      return select(before, after, side < 0);
    }
    gain += side * params.margin;
  }
  let scaled = place * params.regionScale;
  gain += spaceGap(scaled, centerOf(after)) - spaceGap(scaled, centerOf(before));
  for (var group = 0; group < params.groups; group++) {
    let color = toFeature(loadLevels(pixel, group));
    gain += colorGap(color, centerOf(after), group) - colorGap(color, centerOf(before), group);
  }
  return select(before, after, gain < 0);
}
