/** Each item in a set of its own. */
export function identity(length: number): Int32Array<ArrayBuffer> {
  return new Int32Array(length).map((_, index) => index);
}

/** Union-find with path halving. */
export const findRoot = (parents: Int32Array, item: number): number => {
  let root = item;
  while (parents[root] !== root) {
    parents[root] = parents[parents[root]];
    root = parents[root];
  }
  return root;
};

/** Joins two sets under the lower root, which is returned: a root is always its set's first member. */
export function unite(parents: Int32Array, one: number, other: number): number {
  const first = findRoot(parents, one);
  const second = findRoot(parents, other);
  if (first < second) parents[second] = first;
  else parents[first] = second;
  return Math.min(first, second);
}

/** Numbers the sets from 0 in order of their roots, overwriting `parents`. Returns how many there are. */
export function numberSets(parents: Int32Array, size: number): number {
  let count = 0;
  // A parent precedes its child, so it has its number already.
  for (let item = 0; item < size; item++) parents[item] = parents[item] === item ? count++ : parents[parents[item]];
  return count;
}
