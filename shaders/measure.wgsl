// Numbers the pieces in raster order, and sums each one's area, position and colour.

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
  if (atomicLoad(&parents[item]) == item) {
    let above = pieceAt(place - vec2i(0, 1));
    let left = pieceAt(place - vec2i(1, 0));
    atomicStore(&sums[sumAt(piece, PIECE_CLUSTER)], u32(clusters[item]));
    atomicStore(&sums[sumAt(piece, PIECE_BEFORE)], u32(select(select(piece, left, left >= 0), above, above >= 0)));
  }
}
