import { type Outline, pathOf } from '../cutout/outline.js';
import type { Frame } from '../frame.js';
import { showsPixels } from './layer.js';

/** What becomes of the rest of the picture. The pane itself draws a mosaic. */
export type Effect = 'dim' | 'blur' | 'mosaic' | 'grey' | 'hide';

/** Longer sides of the copies that make a blur. Safari's canvas has no `filter`, and one jump would show squares. */
const BLUR_SIDES = [192, 48, 96, 192, 384];
/** In CSS pixels. */
const CHECK_SIDE = 10;

const blurCanvases = BLUR_SIDES.map(() => new OffscreenCanvas(1, 1));

function blurred({ bitmap, width, height }: Frame): CanvasImageSource {
  return blurCanvases.reduce<CanvasImageSource>((source, canvas, index) => {
    const scale = BLUR_SIDES[index] / Math.max(width, height);
    Object.assign(canvas, { width: Math.ceil(width * scale), height: Math.ceil(height * scale) });
    const context = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D;
    context.imageSmoothingQuality = 'high';
    context.drawImage(source, 0, 0, canvas.width, canvas.height);
    return canvas;
  }, bitmap);
}

function checks(context: CanvasRenderingContext2D, unit: number): CanvasPattern {
  const tile = new OffscreenCanvas(2, 2);
  const greys = [255, 215, 215, 255].flatMap((level) => [level, level, level, 255]);
  tile.getContext('2d')?.putImageData(new ImageData(Uint8ClampedArray.from(greys), 2), 0, 0);
  const pattern = context.createPattern(tile, 'repeat') as CanvasPattern;
  pattern.setTransform(new DOMMatrix().scale(CHECK_SIDE * unit));
  return pattern;
}

export function paintPicture(context: CanvasRenderingContext2D, frame: Frame): void {
  context.imageSmoothingEnabled = !showsPixels(context);
  context.imageSmoothingQuality = 'high';
  context.drawImage(frame.bitmap, 0, 0);
}

/** Lays the effect over everything, and the untouched object over that. */
export function paintEffect(
  context: CanvasRenderingContext2D,
  unit: number,
  frame: Frame,
  outline: Outline,
  effect: Effect,
): void {
  const cover = (style: string | CanvasPattern): void => {
    context.fillStyle = style;
    context.fillRect(0, 0, frame.width, frame.height);
  };
  context.save();
  if (effect === 'dim') cover('#0008');
  else if (effect === 'blur') context.drawImage(blurred(frame), 0, 0, frame.width, frame.height);
  else if (effect === 'hide') {
    context.imageSmoothingEnabled = false;
    cover(checks(context, unit));
  } else if (effect === 'grey') {
    paintPicture(context, frame);
    context.globalCompositeOperation = 'saturation';
    cover('#808080');
  }
  context.restore();
  context.clip(pathOf(outline), 'evenodd');
  context.clearRect(0, 0, frame.width, frame.height);
  paintPicture(context, frame);
}
