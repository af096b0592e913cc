// Lock-free union-find over the samples. Links only ever point to a lower index, so a root is its
// set's first sample, whatever order the threads run in.
@group(0) @binding(9) var<storage, read_write> parents: array<atomic<i32>>;
// Per sample: a root's area, or the complement of another's root; after `measure`, its piece.
@group(0) @binding(10) var<storage, read_write> pieceOf: array<atomic<i32>>;

fn findRoot(sample: i32) -> i32 {
  var item = sample;
  loop {
    let parent = atomicLoad(&parents[item]);
    if (parent == item) {
      break;
    }
    let grandparent = atomicLoad(&parents[parent]);
    if (grandparent != parent) {
      atomicMin(&parents[item], grandparent);
    }
    item = grandparent;
  }
  return item;
}

fn unite(one: i32, other: i32) {
  var pair = vec2i(one, other);
  loop {
    let first = findRoot(pair.x);
    let second = findRoot(pair.y);
    let low = min(first, second);
    let high = max(first, second);
    if (low == high) {
      break;
    }
    let displaced = atomicMin(&parents[high], low);
    if (displaced == high) {
      unmark(high);
      break;
    }
    // Another thread linked `high` first; its parent still has to meet `low`.
    pair = vec2i(low, displaced);
  }
}
