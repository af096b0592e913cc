import { clamp, type Point, type Rectangle, type Size } from '../geometry.js';

export interface ZoomState {
  /** 1 fits the whole picture. */
  factor: number;
  /** The point in the middle of the screen, as shares of the picture's width and height. */
  center: Point;
}

const FITTED: ZoomState = { factor: 1, center: [0.5, 0.5] };
/** At the most, this many pixels of the picture's longer side fill the screen. */
const LEAST_PIXELS = 24;

/** Which part of the picture the panes show. A `box` is a pane's size, and places in it are in the same units. */
export class Zoom {
  state = FITTED;
  picture: Size = { width: 1, height: 1 };

  constructor(private readonly onChange: () => void) {}

  set(state = FITTED): void {
    this.state = state;
    this.onChange();
  }

  viewport(box: Size, { factor, center } = this.state): Rectangle {
    const { picture } = this;
    const scale = factor * Math.min(box.width / picture.width, box.height / picture.height);
    const [width, height] = [box.width / scale, box.height / scale];
    const startOf = (share: number, length: number, whole: number): number =>
      length >= whole ? (whole - length) / 2 : clamp(share * whole - length / 2, 0, whole - length);
    return {
      x: startOf(center[0], width, picture.width),
      y: startOf(center[1], height, picture.height),
      width,
      height,
    };
  }

  toPicture(box: Size, [x, y]: Point): Point {
    const viewport = this.viewport(box);
    return [viewport.x + (x * viewport.width) / box.width, viewport.y + (y * viewport.height) / box.height];
  }

  /** Zooms by `growth`, and brings what was at `from` to `to`. */
  move(box: Size, growth: number, from: Point = [box.width / 2, box.height / 2], to = from): void {
    const { picture, state } = this;
    const most = Math.max(picture.width / LEAST_PIXELS, picture.height / LEAST_PIXELS, 1);
    const factor = clamp(state.factor * growth, 1, most);
    const [x, y] = this.toPicture(box, from);
    const { width, height } = this.viewport(box, { ...state, factor });
    const center: Point = [
      (x + (0.5 - to[0] / box.width) * width) / picture.width,
      (y + (0.5 - to[1] / box.height) * height) / picture.height,
    ];
    this.set({ factor, center });
  }

  /** Pans to a point of the picture, unless it is in sight. */
  reveal(box: Size, [x, y]: Point): void {
    const { picture, state } = this;
    const seen = this.viewport(box);
    if (x < seen.x || y < seen.y || x > seen.x + seen.width || y > seen.y + seen.height)
      this.set({ ...state, center: [x / picture.width, y / picture.height] });
  }
}
