// Which region of the last frame has moved onto a pixel.

fn shiftOf(record: i32) -> vec2i {
  return vec2i(motionField(record, MOTION_SHIFT_X), motionField(record, MOTION_SHIFT_Y));
}

// The larger gap between the shifts of two records.
fn shiftGap(one: i32, other: i32) -> i32 {
  let gap = abs(shiftOf(one) - shiftOf(other));
  return max(gap.x, gap.y);
}

// How much the colour has changed at the sketch's point nearest to a place of the last frame, moved by a shift.
fn changeAt(lastPlace: vec2i, shift: vec2i) -> i32 {
  let point = lastPlace >> vec2u(u32(params.lastShift));
  let before = lastColorOf(point);
  let after = colorAt(pointAt(point, params.lastShift, lastSize()) + shift);
  return select(total(abs(vec4i(unpackBytes(u32(before))) - vec4i(unpackBytes(u32(after))))), 0, (before | after) < 0);
}

// The pixel that stands for a square, `params.step` wide. The passes after the merge decide it exactly.
fn middleOf(square: vec2i) -> vec2i {
  return min(square * params.step + select(0, params.step / 2, params.step > 2), windowSize() - 1);
}

// Looks back along each block's shift for a region, and then along that region's own. If the region found there
// moves alike, it claims the pixel, and of several claims the one that changed least wins. With none, the pixel has
// been uncovered, and gets the nearby region that moves most like the camera.
fn originOf(place: vec2i) -> i32 {
  let firstBlock = max(place - lastCorner() + params.parentSide / 2, vec2i(0)) / params.parentSide - 1;
  var starts: array<i32, 4>;
  var count = 0;
  var least = 1 << 30;
  var found = i32(UNCOVERED);
  for (var corner = 0; corner < 4; corner++) {
    let start = parentAt(firstBlock, corner);
    var isNew = true;
    for (var earlier = 0; earlier < count; earlier++) {
      isNew = isNew && shiftGap(start, starts[earlier]) > LIKE_BLOCKS;
    }
    if (!isNew) {
      continue;
    }
    starts[count] = start;
    count++;
    let guess = lastRegionAt(place - shiftOf(start));
    if (guess == MASKED) {
      continue;
    }
    let guessRecord = params.firstRecord + guess;
    let lastPlace = place - shiftOf(guessRecord);
    var region = lastRegionAt(lastPlace);
    let isAlike = region != MASKED && shiftGap(params.firstRecord + region, guessRecord) <= 1;
    var flags = i32(UNCOVERED);
    var cost: i32;
    if (isAlike && all(lastPlace >= vec2i(0)) && all(lastPlace < lastSize())) {
      let change = changeAt(lastPlace, shiftOf(guessRecord));
      flags = select(0, ALTERED, 16 * change > params.outlier + ALTERED_MISMATCHES * motionField(0, MOTION_MISMATCH));
      cost = change - select(0, FRONT_BONUS, shiftGap(guessRecord, 0) > 1);
    } else {
      if (region == MASKED || shiftGap(guessRecord, 0) < shiftGap(params.firstRecord + region, 0)) {
        region = guess;
      }
      cost = UNCOVERED_COST + shiftGap(params.firstRecord + region, 0);
    }
    if (cost < least) {
      least = cost;
      found = ((region + 1) << CARRIED_SHIFT) | flags;
    }
  }
  return found;
}
