// VLFeat's test: stop once an iteration gains under 1e-5 of all that has been gained.

fn loadWide(at: i32) -> vec2u {
  return vec2u(atomicLoad(&control[at]), atomicLoad(&control[at + 1]));
}

fn storeWide(at: i32, value: vec2u) {
  atomicStore(&control[at], value.x);
  atomicStore(&control[at + 1], value.y);
}

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item >= params.items || hasConverged()) {
    return;
  }
  let energy = loadWide(CONTROL_ENERGY);
  let last = loadWide(CONTROL_LAST_ENERGY);
  if (params.phase == 0) {
    storeWide(CONTROL_FIRST_ENERGY, energy);
  } else {
    let enough = wideDivide(wideAdd(wideSubtract(loadWide(CONTROL_FIRST_ENERGY), energy), 99999), 100000);
    atomicStore(&control[CONTROL_CONVERGED], u32(wideLess(last, energy) || wideLess(wideSubtract(last, energy), enough)));
  }
  storeWide(CONTROL_LAST_ENERGY, energy);
  storeWide(CONTROL_ENERGY, vec2u(0));
}
