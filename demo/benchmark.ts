import { createSegmenter, type RawImage, type Segmenter, toRawImage } from 'webgpu-slic';
import { byId, create, enable, onClick, say } from './dom.js';
import { COUNTS, mosaic, SIZES, sameLabels, shaderMs, time, timeSegmentMany, typicalProfile } from './measure.js';
import astronaut from './photos/astronaut.jpg';
import cat from './photos/cat.jpg';
import coffee from './photos/coffee.jpg';
import { fetchPhoto } from './sources/still.js';

/** The rows so far, as Markdown, which also reads as plain text. */
function report(): string {
  const [head, ...rows] = [...document.querySelectorAll('tr')].map(({ cells }) =>
    [...cells].map(({ textContent }) => textContent),
  );
  const table = [head, head.map(() => '---:'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  const adapter = byId('message-backend').textContent;
  return [`webgpu-slic, pixels to connected labels, medians. ${adapter}`, navigator.userAgent, '', ...table, ''].join(
    '\n',
  );
}

async function gpuCells(
  gpu: Segmenter,
  cpu: Segmenter,
  image: RawImage,
  superpixels: number,
): Promise<(number | string)[]> {
  const same = await sameLabels(gpu, cpu, image, { superpixels });
  const latency = await time(() => gpu.segment(image, { superpixels }));
  const overlapped = await timeSegmentMany(gpu, image, { superpixels });
  const profile = await typicalProfile(gpu, image, { superpixels });
  return [latency, overlapped, shaderMs(profile) || '–', profile.hostMs, same ? 'yes' : 'NO'];
}

async function run(): Promise<void> {
  const photos = await Promise.all([coffee, cat, astronaut].map(async (url) => toRawImage(await fetchPhoto(url))));
  const cpu = await createSegmenter({ backend: 'cpu' });
  const backend = byId<HTMLSelectElement>('adapters').value as 'auto' | 'webgpu';
  const chosen = await createSegmenter({ backend }).catch(() => createSegmenter());
  const gpu = chosen.device && chosen;
  say('backend', gpu ? `Adapter: ${gpu.adapter}.` : `CPU only. ${chosen.fallbackReason?.split('. ')[0]}.`);
  byId('rows').replaceChildren();
  enable('copy', false);
  try {
    for (const [width, height] of SIZES.slice(0, Number(byId<HTMLSelectElement>('sizes').value))) {
      const image = mosaic(photos, width, height);
      for (const superpixels of COUNTS) {
        byId('progress').textContent = `Measuring ${width} × ${height} with ${superpixels}…`;
        await new Promise((resolve) => setTimeout(resolve, 50));
        const onCpu = await time(() => cpu.segment(image, { superpixels }));
        const onGpu = gpu ? await gpuCells(gpu, cpu, image, superpixels) : Array(5).fill('–');
        const row = create('tr');
        for (const cell of [`${width} × ${height}`, String(superpixels), onCpu, ...onGpu]) {
          row.append(create('td', { textContent: typeof cell === 'number' ? cell.toFixed(2) : cell }));
        }
        byId('rows').append(row);
        enable('copy', true);
      }
    }
  } finally {
    cpu.destroy();
    chosen.destroy();
  }
}

/** Says `done`, or why not. */
async function attempt(action: () => Promise<void>, done: string): Promise<void> {
  say('work');
  try {
    await action();
    byId('progress').textContent = done;
  } catch (error) {
    byId('progress').textContent = '';
    say('work', (error as Error).message);
  }
}

async function copy(): Promise<void> {
  try {
    await navigator.clipboard.writeText(report());
  } catch (cause) {
    throw new Error('The browser did not allow the copy. Select the table, and copy it yourself.', { cause });
  }
}

byId<HTMLAnchorElement>('back').search = location.search;
onClick('copy', () => attempt(copy, 'Copied.'));
onClick('run', async () => {
  enable('run', false);
  await attempt(run, 'Done.');
  enable('run', true);
});
