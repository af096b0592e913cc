import type { Plan } from '../plan/plan.js';

/** Room for pieces, as a multiple of those lately seen. */
const MARGIN = 1.5;
/** After a busy image, the room shrinks by this much a call. */
const DECAY = 0.97;

/** Plans of one kind break into similar numbers of pieces per cell. */
function kindOfPlan({ constants: { manhattan, shift, cellSize } }: Plan): string {
  return `${manhattan} ${shift} ${Math.clz32(cellSize)}`;
}

/** How many pieces to make room for. The readback is sized before the count is known. */
export class PieceRoom {
  private readonly perCell = new Map<string, number>();

  guess(plan: Plan): number {
    const { columns, rows, latticeWidth, latticeHeight } = plan.constants;
    const samples = latticeWidth * latticeHeight;
    const perCell = this.perCell.get(kindOfPlan(plan));
    // A textured photo breaks into about one further piece for every ten samples.
    const pieces = perCell ? columns * rows * perCell : 1.5 * columns * rows + samples / 8;
    return Math.min(Math.ceil(pieces) + 256, samples);
  }

  note(plan: Plan, pieces: number): void {
    const kind = kindOfPlan(plan);
    const needed = (MARGIN * pieces) / (plan.grid.columns * plan.grid.rows);
    this.perCell.set(kind, Math.max(needed, DECAY * (this.perCell.get(kind) ?? 0)));
  }
}
