// VLFeat's test: stop once an iteration gains under 1e-5 of all that has been gained.

fn loadWide(at: i32) -> vec2u {
  return vec2u(atomicLoad(&counters[at]), atomicLoad(&counters[COUNTERS + at]));
}

fn storeWide(at: i32, value: vec2u) {
  atomicStore(&counters[at], value.x);
  atomicStore(&counters[COUNTERS + at], value.y);
}

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items || hasConverged()) {
    return;
  }
  let energy = loadWide(ENERGY);
  let last = loadWide(LAST_ENERGY);
  if (params.phase == 0) {
    storeWide(FIRST_ENERGY, energy);
  } else {
    let enough = wideDivide(wideAdd(wideSubtract(loadWide(FIRST_ENERGY), energy), 99999), 100000);
    atomicStore(&counters[CONVERGED], u32(wideLess(last, energy) || wideLess(wideSubtract(last, energy), enough)));
  }
  storeWide(LAST_ENERGY, energy);
  storeWide(ENERGY, vec2u(0));
}
