import type { DrawStyle } from 'webgpu-slic';
import type { StepView } from '../steps.js';
import { strokeEdged } from './layer.js';

export function stepStyle({ step }: StepView): DrawStyle {
  if (step.kind === 'update') return { fill: 'mean', boundaries: [0, 0, 0, 70] };
  return step.kind === 'merge' || step.kind === 'smooth' ? {} : { boundaries: [255, 255, 255, 170] };
}

/** The clusters' centres, and how an update moves them. */
export function paintStep(context: CanvasRenderingContext2D, unit: number, view: StepView): void {
  const { centers, moved = centers, labels } = view;
  if (!centers || !moved) return;
  const spacing = Math.sqrt((labels.width * labels.height) / labels.count);
  const radius = Math.min(2.5 * unit, spacing / 8);
  const [trails, dots] = [new Path2D(), new Path2D()];
  for (let at = 0; at < centers.length; at += 2) {
    // An empty cluster's NaN draws nothing.
    const [x, y] = [moved[at] + 0.5, moved[at + 1] + 0.5];
    dots.moveTo(x + radius, y);
    dots.arc(x, y, radius, 0, 2 * Math.PI);
    if (moved === centers || Number.isNaN(x + centers[at])) continue;
    trails.moveTo(centers[at] + 0.5, centers[at + 1] + 0.5);
    trails.lineTo(x, y);
  }
  strokeEdged(context, trails, '#fff', 1.5, unit);
  strokeEdged(context, dots, '#fff', 0.5, unit / 2);
  context.fillStyle = '#ff2828';
  context.fill(dots);
}
