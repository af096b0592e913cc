export { createRenderer, type Renderer } from './renderer.js';
export type { DrawStyle } from './style.js';
