import { colorTables } from '../plan/color-tables.js';
import { MASKED, UNASSIGNED } from '../plan/layout.js';
import type { Pass } from '../plan/passes.js';
import { convertBytes } from './color.js';
import type { State } from './state.js';

/** Gives each lattice sample its feature. A masked sample's is zero, so hidden colour never counts. */
export function lab(state: State, { warm }: Pass, firstRow: number, endRow: number): void {
  const { constants, bytes, ready, mask, clusters } = state;
  const { width, shift, latticeWidth, byteChannels, masked } = constants;
  const features = warm ? state.fresh : state.features;
  const stride = 4 * constants.groups;
  const tables = colorTables();
  if (!warm) clusters.fill(UNASSIGNED, firstRow * latticeWidth, endRow * latticeWidth);
  for (let row = firstRow; row < endRow; row++) {
    for (let column = 0; column < latticeWidth; column++) {
      const sample = row * latticeWidth + column;
      const pixel = (row * width + column) << shift;
      const at = sample * stride;
      if (masked && mask[pixel] === 0) {
        for (let channel = 0; channel < stride; channel++) features[at + channel] = 0;
        if (!warm) clusters[sample] = MASKED;
      } else if (byteChannels) convertBytes(tables, constants, bytes, pixel, features, at);
      else for (let channel = 0; channel < stride; channel++) features[at + channel] = ready[pixel * stride + channel];
    }
  }
}
