// The job's counters and flags. Only energies reach the high word.
@group(0) @binding(8) var<storage, read_write> counters: array<Counter>;

struct Counter {
  low: atomic<u32>,
  high: atomic<u32>,
}

// Only VLFeat ever stops early; its remaining passes then return at once.
fn hasConverged() -> bool {
  return params.vlfeat != 0 && atomicLoad(&counters[CONVERGED].low) != 0;
}

// The pieces did not fit their buffers; the host will grow them and ask again.
fn hasOverflowed() -> bool {
  return atomicLoad(&counters[COUNT_PIECES].low) > u32(params.pieceCapacity);
}
