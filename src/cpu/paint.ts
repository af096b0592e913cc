import type { Pass } from '../plan/passes.js';
import type { State } from './state.js';

/** Writes each lattice sample's region, or cluster, to its pixel. */
export function paint(state: State, { merged }: Pass, firstRow: number, endRow: number): void {
  const { labels, regionOf } = state;
  const { width, shift, latticeWidth } = state.constants;
  const source = merged ? state.pieceOf : state.clusters;
  for (let row = firstRow; row < endRow; row++) {
    for (let column = 0; column < latticeWidth; column++) {
      const label = source[row * latticeWidth + column];
      labels[(row * width + column) << shift] = merged && label >= 0 ? regionOf[label] : label;
    }
  }
}
