// Per region: the complement of its first pixel, so that clearing resets it; then its label.
@group(0) @binding(20) var<storage, read_write> order: array<atomic<u32>>;
