// Finds the connected pieces of each cluster.

fn sameAs(sample: i32, place: vec2i) -> bool {
  return onLattice(place) && clusters[sample] != MASKED && clusters[sampleAt(place)] == clusters[sample];
}

// Each sample links up, else left, which needs no union. The rest are roots, and are marked while they stay so.
@compute @workgroup_size(WORKGROUP)
fn start(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  let place = placeOf(item);
  let left = select(item, item - 1, sameAs(item, place - vec2i(1, 0)));
  let parent = select(left, item - params.latticeWidth, sameAs(item, place - vec2i(0, 1)));
  atomicStore(&parents[item], parent);
  if (parent == item && clusters[item] != MASKED) {
    mark(item);
  }
  atomicStore(&pieceOf[item], 0);
}

// What is left are the corners where up and left have not met through the diagonal, and one link in each patch that two slices share.
@compute @workgroup_size(WORKGROUP)
fn link(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items) {
    return;
  }
  let place = placeOf(item);
  if (sameAs(item, place - vec2i(0, 1)) && sameAs(item, place - vec2i(1, 0)) && !sameAs(item, place - 1)) {
    unite(item, item - 1);
  }
  let plane = params.sliceItems;
  if (slice == 0 || clusters[item] == MASKED || clusters[item - plane] != clusters[item]) {
    return;
  }
  let linksLeft = sameAs(item, place - vec2i(1, 0)) && clusters[item - plane - 1] == clusters[item];
  let linksAbove = sameAs(item, place - vec2i(0, 1)) && clusters[item - plane - params.latticeWidth] == clusters[item];
  if (!linksLeft && !linksAbove) {
    unite(item, item - plane);
  }
}
