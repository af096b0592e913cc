// The job's counters and flags, by the CONTROL_ constants.
@group(0) @binding(8) var<storage, read_write> control: array<atomic<u32>>;

// Only VLFeat ever stops early; its remaining passes then return at once.
fn hasConverged() -> bool {
  return params.vlfeat != 0 && atomicLoad(&control[CONTROL_CONVERGED]) != 0;
}

// The pieces did not fit their buffers; the host will grow them and ask again.
fn hasOverflowed() -> bool {
  return atomicLoad(&control[CONTROL_PIECES]) > u32(params.pieceCapacity);
}
