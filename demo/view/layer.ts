import { create } from '../dom.js';
import type { Rectangle, Size } from '../geometry.js';

/** How a pane shows the picture. */
export interface Sight extends Size {
  /** The part of the picture that fills the pane, whose size is in device pixels. */
  viewport: Rectangle;
}

/** A 2-D canvas that is drawn on in the picture's own coordinates. */
export class Layer {
  readonly canvas = create('canvas');
  private readonly context = this.canvas.getContext('2d') as CanvasRenderingContext2D;

  /** Clears it first. `paint` is also told how many of the picture's pixels make one CSS pixel. */
  draw({ width, height, viewport }: Sight, paint: (context: CanvasRenderingContext2D, unit: number) => void): void {
    const { canvas, context } = this;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    const scale = width / viewport.width;
    context.clearRect(0, 0, width, height);
    context.save();
    context.setTransform(scale, 0, 0, scale, -viewport.x * scale, -viewport.y * scale);
    context.lineCap = 'round';
    context.lineJoin = 'round';
    paint(context, devicePixelRatio / scale);
    context.restore();
  }
}

/** Whether the zoom is so high that the picture's pixels are drawn as squares. */
export function showsPixels(context: CanvasRenderingContext2D): boolean {
  return context.getTransform().a >= 4;
}

/** A line with a dark edge, which shows on any picture. */
export function strokeEdged(
  context: CanvasRenderingContext2D,
  path: Path2D,
  color: string,
  width: number,
  unit: number,
): void {
  for (const [style, extra] of [
    ['#000a', 2],
    [color, 0],
  ] as const) {
    context.strokeStyle = style;
    context.lineWidth = (width + extra) * unit;
    context.stroke(path);
  }
}
