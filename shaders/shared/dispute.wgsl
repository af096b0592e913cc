// The last frame's `labels`, and 1 for each tile that has not changed since.
@group(0) @binding(13) var<storage, read> previous: array<i32>;
@group(0) @binding(14) var<storage, read> still: array<i32>;

// The region of the pixel `toBefore` away, unless that of the one `toAfter` away is nearer by over `handicap`.
fn settle(place: vec2i, toBefore: i32, toAfter: i32, handicap: i32) -> i32 {
  let pixel = pixelAt(place);
  let before = labels[pixel + toBefore];
  let after = labels[pixel + toAfter];
  if (before == after) {
    return before;
  }
  let scaled = place * params.regionScale;
  var gain = handicap + spaceGap(scaled, centerOf(after)) - spaceGap(scaled, centerOf(before));
  for (var group = 0; group < params.groups; group++) {
    let color = toFeature(loadLevels(pixel, group));
    gain += colorGap(color, centerOf(after), group) - colorGap(color, centerOf(before), group);
  }
  if (params.warm != 0) {
    let tile = place >> vec2u(u32(params.shift + TILE_SHIFT));
    let margin = params.margin * still[tile.y * ((params.latticeWidth + TILE - 1) / TILE) + tile.x];
    let was = previous[pixel];
    gain += margin * (i32(previous[pixel + toAfter] != was) - i32(previous[pixel + toBefore] != was));
  }
  return select(before, after, gain < 0);
}
