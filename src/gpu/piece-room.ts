import { cellCount } from '../plan/grid.js';
import { BORDER_LOST, BORDERS_PER_PIECE, COUNT_BORDERS, COUNT_PIECES } from '../plan/layout.js';
import type { Plan } from '../plan/plan.js';

/** As multiples of the pieces lately seen: the room that is made, and how much of it is read back at first. */
const ROOM = 1.6;
const LIKELY = 1.2;
/** After a busy image, the room shrinks by this much a call. */
const DECAY = 0.97;

/** Plans of one kind break into similar numbers of pieces per cell. */
function kindOfPlan({ constants: { manhattan, shift, cellWidth, depth } }: Plan): string {
  return `${manhattan} ${shift} ${Math.clz32(cellWidth)} ${depth > 1}`;
}

/**
 * The room that a graph took, in pieces. A volume has more than `BORDERS_PER_PIECE` borders for each, so there those
 * decide; if some found no slot, their count is unknown.
 */
export function roomTaken(counters: Float64Array, room: number): number {
  return Math.max(
    counters[COUNT_PIECES],
    Math.ceil(counters[COUNT_BORDERS] / BORDERS_PER_PIECE),
    counters[BORDER_LOST] && Math.ceil(1.5 * room),
  );
}

/** How many pieces to expect. Buffers and readbacks are sized before the count is known. */
export class PieceRoom {
  private readonly perCell = new Map<string, number>();

  guess(plan: Plan): { room: number; likely: number } {
    const { latticeWidth, latticeHeight, depth } = plan.constants;
    const samples = latticeWidth * latticeHeight * depth;
    const cells = cellCount(plan.grid);
    const perCell = this.perCell.get(kindOfPlan(plan));
    // A textured photo breaks into about one further piece for every ten samples.
    const pieces = perCell ? cells * perCell : cells * (depth > 1 ? 3 : 1) + samples / 10;
    const [room, likely] = [ROOM, LIKELY].map((margin) => Math.min(Math.ceil(margin * pieces) + 256, samples));
    return { room, likely };
  }

  note(plan: Plan, pieces: number): void {
    const kind = kindOfPlan(plan);
    const perCell = pieces / cellCount(plan.grid);
    this.perCell.set(kind, Math.max(perCell, DECAY * (this.perCell.get(kind) ?? 0)));
  }
}
