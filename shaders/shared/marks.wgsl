// Numbers things by index without sorting: mark each, run `scan`, then ask for ranks.
// A chunk is a count followed by CHUNK_WORDS words of bits.
@group(0) @binding(11) var<storage, read_write> marks: array<atomic<u32>>;

fn chunkAt(chunk: i32) -> i32 {
  return chunk * (CHUNK_WORDS + 1);
}

// Sums wrap, so a mark and its removal cancel in either order.
fn addMark(index: i32, amount: u32) {
  let word = index >> 5;
  let chunk = chunkAt(word / CHUNK_WORDS);
  atomicAdd(&marks[chunk + 1 + word % CHUNK_WORDS], amount << u32(index & 31));
  atomicAdd(&marks[chunk], amount);
}

// Once for an index, at most.
fn mark(index: i32) {
  addMark(index, 1);
}

fn unmark(index: i32) {
  addMark(index, 0xffffffffu);
}

// Keeps only the least of several indices marked. `old` is what atomicMax with the complement of `index` gave.
fn moveMark(old: u32, index: u32) {
  if (old < ~index) {
    mark(i32(index));
    if (old != 0) {
      unmark(i32(~old));
    }
  }
}

// How many marks come before `index`.
fn rank(index: i32) -> i32 {
  let word = index >> 5;
  let chunk = chunkAt(word / CHUNK_WORDS);
  let own = chunk + 1 + word % CHUNK_WORDS;
  var count = atomicLoad(&marks[chunk]) + countOneBits(atomicLoad(&marks[own]) & ((1u << u32(index & 31)) - 1));
  for (var at = chunk + 1; at < own; at++) {
    count += countOneBits(atomicLoad(&marks[at]));
  }
  return i32(count);
}
