// Turns each chunk's count of marks into the count before it. Runs as one workgroup.
var<workgroup> subtotals: array<u32, WORKGROUP>;

fn rankRegion(region: i32) {
  atomicStore(&order[region], u32(rank(i32(~atomicLoad(&order[region])))));
}

// For more regions than one workgroup should rank.
@compute @workgroup_size(WORKGROUP)
fn rankRegions(invocation: Invocation) {
  let item = itemOf(invocation);
  if (item < params.items) {
    rankRegion(item);
  }
}

@compute @workgroup_size(WORKGROUP)
fn main(invocation: Invocation) {
  let item = itemOf(invocation);
  let share = (params.chunks + WORKGROUP - 1) / WORKGROUP;
  let end = min((item + 1) * share, params.chunks);
  var own = 0u;
  for (var chunk = item * share; chunk < end; chunk++) {
    own += atomicLoad(&marks[chunkAt(chunk)]);
  }
  subtotals[item] = own;
  workgroupBarrier();

  var before = 0u;
  for (var other = 0; other < item; other++) {
    before += subtotals[other];
  }
  for (var chunk = item * share; chunk < end; chunk++) {
    let count = atomicLoad(&marks[chunkAt(chunk)]);
    atomicStore(&marks[chunkAt(chunk)], before);
    before += count;
  }
  if (item == WORKGROUP - 1) {
    atomicStore(&counters[params.totalAt], before);
  }
  storageBarrier();
  for (var region = item; region < params.rankedRegions; region += WORKGROUP) {
    rankRegion(region);
  }
}
