export type { DrawStyle } from '../regions/style.js';
export { createRenderer, type Renderer } from './renderer.js';
