// The job's counters and flags: all the low words, then the high ones, which only energies reach.
@group(0) @binding(8) var<storage, read_write> counters: array<atomic<u32>>;

// Only VLFeat ever stops early; its remaining passes then return at once.
fn hasConverged() -> bool {
  return params.vlfeat != 0 && atomicLoad(&counters[CONVERGED]) != 0;
}

// The pieces did not fit their buffers; the host will grow them and ask again.
fn hasOverflowed() -> bool {
  return atomicLoad(&counters[COUNT_PIECES]) > u32(params.pieceCapacity);
}
