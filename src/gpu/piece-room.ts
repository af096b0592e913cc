import type { Plan } from '../plan/plan.js';

/** As multiples of the pieces lately seen: the room that is made, and how much of it is read back at first. */
const ROOM = 1.6;
const LIKELY = 1.2;
/** After a busy image, the room shrinks by this much a call. */
const DECAY = 0.97;

/** Plans of one kind break into similar numbers of pieces per cell. */
function kindOfPlan({ constants: { manhattan, shift, cellSize } }: Plan): string {
  return `${manhattan} ${shift} ${Math.clz32(cellSize)}`;
}

/** How many pieces to expect. Buffers and readbacks are sized before the count is known. */
export class PieceRoom {
  private readonly perCell = new Map<string, number>();

  guess(plan: Plan): { room: number; likely: number } {
    const { columns, rows, latticeWidth, latticeHeight } = plan.constants;
    const samples = latticeWidth * latticeHeight;
    const perCell = this.perCell.get(kindOfPlan(plan));
    // A textured photo breaks into about one further piece for every ten samples.
    const pieces = perCell ? columns * rows * perCell : columns * rows + samples / 10;
    const [room, likely] = [ROOM, LIKELY].map((margin) => Math.min(Math.ceil(margin * pieces) + 256, samples));
    return { room, likely };
  }

  note(plan: Plan, pieces: number): void {
    const kind = kindOfPlan(plan);
    const perCell = pieces / (plan.grid.columns * plan.grid.rows);
    this.perCell.set(kind, Math.max(perCell, DECAY * (this.perCell.get(kind) ?? 0)));
  }
}
