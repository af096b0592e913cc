// Per pixel: its region, before the regions are numbered.
@group(0) @binding(12) var<storage, read_write> labels: array<i32>;

fn inImage(place: vec2i) -> bool {
  return all(place >= vec2i(0)) && all(place < vec2i(params.width, params.height));
}
