// Runs in a cross-origin-isolated page, for test/browser/threads.test.ts.
import { createSegmenter } from '../../dist/index.js';
import { patches, runChecksums } from './synthetic.js';

/** Counts the page's workers, and puts `sabotage` before the first one's script. */
function watchWorkers(sabotage = '') {
  const seen = { started: 0, worked: 0 };
  const report = `const add = Atomics.add; Atomics.add = (...all) => { new BroadcastChannel('bands').postMessage(0); Atomics.add = add; ${sabotage}; return add(...all); };`;
  new BroadcastChannel('bands').onmessage = () => seen.worked++;
  const RealBlob = Blob;
  globalThis.Blob = class extends RealBlob {
    constructor(parts, options) {
      super(seen.started++ ? parts : [report, ...parts], options);
    }
  };
  return seen;
}

/** The threads that a job is split for, and the checksums, once a worker has done a band or `calls` calls have passed. */
export async function threadedChecksums(sabotage, calls) {
  const seen = watchWorkers(sabotage);
  const segmenter = await createSegmenter({ backend: 'cpu', threads: 2 });
  const image = patches(300, 200);
  const first = await segmenter.segment(image, { method: 'slic', profile: true });
  let wrong = 0;
  for (let call = 0; call < calls && seen.worked === 0; call++) {
    wrong += +((await segmenter.segment(image, { method: 'slic' })).labels.join() !== first.labels.join());
    await new Promise((resolve) => setTimeout(resolve));
  }
  return { threads: first.profile.threads, worked: seen.worked, wrong, sums: await runChecksums(segmenter, 1) };
}
