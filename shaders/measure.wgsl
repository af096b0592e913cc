// Numbers the pieces in raster order, and sums each one's area, position, colour and texture.

fn pieceAt(place: vec2i) -> i32 {
  if (!onLattice(place) || clusters[sampleAt(place)] == MASKED) {
    return MASKED;
  }
  return rank(findRoot(sampleAt(place)));
}

@compute @workgroup_size(WORKGROUP)
fn sum(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items || hasOverflowed()) {
    return;
  }
  let place = placeOf(item);
  let piece = pieceAt(place);
  atomicStore(&pieceOf[item], piece);
  if (piece == MASKED) {
    return;
  }
  accumulate(piece, place, 1);
  if (params.textureLimit != 0 && place.x + 1 < params.latticeWidth && clusters[item + 1] != MASKED) {
    addSum(piece, PIECE_TEXTURE, min(abs(feature(item, 0).x - feature(item + 1, 0).x), params.textureLimit));
  }
  if (params.depth > 1 || atomicLoad(&parents[item]) != item) {
    return;
  }
  atomicStore(&sums[sumAt(piece, PIECE_CLUSTER)], u32(clusters[item]));
  if (params.vlfeat != 0) {
    let above = pieceAt(place - vec2i(0, 1));
    let left = pieceAt(place - vec2i(1, 0));
    atomicStore(&sums[sumAt(piece, PIECE_BEFORE)], u32(select(select(piece, left, left >= 0), above, above >= 0)));
  }
}
