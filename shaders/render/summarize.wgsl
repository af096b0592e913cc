// Finds each region's mean colour and centroid, for the mosaic and the dots.
// Per region: area, x, y, red, green, blue, each as a (low, high) pair.
@group(0) @binding(5) var<storage, read_write> sums: array<atomic<u32>>;
@group(0) @binding(6) var<storage, read_write> paints: array<vec2u>;
@group(0) @binding(7) var<storage, read_write> centroids: array<vec2u>;

fn add(region: i32, field: u32, amount: u32) {
  let at = SUM_WORDS * u32(region) + 2 * field;
  if (atomicAdd(&sums[at], amount) + amount < amount) {
    atomicAdd(&sums[at + 1], 1);
  }
}

fn mean(region: u32, field: u32, area: u32) -> u32 {
  let at = SUM_WORDS * region + 2 * field;
  return wideDivide(wideAdd(vec2u(atomicLoad(&sums[at]), atomicLoad(&sums[at + 1])), area / 2), area).x;
}

@compute @workgroup_size(WORKGROUP)
fn sum(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let stretches = (style.width + STRETCH - 1) / STRETCH;
  let start = itemOf(id, groups) % stretches * STRETCH;
  let y = itemOf(id, groups) / stretches;
  let end = select(0, min(start + STRETCH, style.width), y < style.height);
  var place = vec3u(0);
  var color = vec3u(0);
  for (var x = start; x < end; x++) {
    let pixel = y * style.width + x;
    let region = labels[pixel];
    place += vec3u(1, x, y);
    color += pictureAt(vec2u(x, y));
    if (x + 1 < end && labels[pixel + 1] == region) {
      continue;
    }
    for (var field = 0u; field < 3 && region >= 0; field++) {
      add(region, field, place[field]);
      add(region, 3 + field, color[field]);
    }
    place = vec3u(0);
    color = vec3u(0);
  }
}

@compute @workgroup_size(WORKGROUP)
fn finish(@builtin(global_invocation_id) id: vec3u, @builtin(num_workgroups) groups: vec3u) {
  let region = itemOf(id, groups);
  if (region >= style.count) {
    return;
  }
  let area = atomicLoad(&sums[SUM_WORDS * region]);
  if (area == 0) {
    centroids[region] = vec2u(0xffffffff);
    return;
  }
  if (style.useMeans != 0) {
    paints[region].x |= mean(region, 3, area) | (mean(region, 4, area) << 8) | (mean(region, 5, area) << 16);
  }
  centroids[region] = vec2u(mean(region, 1, area), mean(region, 2, area));
}
