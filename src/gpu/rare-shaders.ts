export * as motionLayout from '../plan/motion-layout.js';
export { levelSteps } from './level-steps.js';

/** The shaders that shaders.ts leaves out, so that a page's first result need not wait for them. */
export const RARE_FILES = import.meta.glob<string>(
  '../../shaders/**/{rim,convert,blur,store,hold,fill,converge,describe,sketch,match,carry,divide,trace,history,origins}.wgsl',
  {
    query: '?raw',
    import: 'default',
    eager: true,
  },
);
