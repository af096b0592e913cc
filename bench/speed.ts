// `npm run bench`. It bundles to one file, which needs only sharp and webgpu beside it.
import { spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { cpus, tmpdir } from 'node:os';
import { join } from 'node:path';
import { Command, Option } from 'commander';
import { createSegmenter } from 'webgpu-slic';
import { methods, scaling, stages } from './cpu.js';
import { batches, gpuTimes, host, parity } from './gpu.js';
import { browser, coldStart, command, firstCall, size } from './interfaces.js';
import { regions, video } from './jobs.js';
import { inputs, paper, peers } from './paired.js';
import { externalPeer, type Peer } from './peers.js';
import { loadPhotos, loadScenes, type Section, type Setting } from './setting.js';
import { strokes } from './strokes.js';
import { markdownTable } from './table.js';
import { tiles } from './tiles.js';
import { volumeQuality, volumes } from './volumes.js';

const SECTIONS: Record<string, Section> = {
  peers,
  methods,
  paper,
  inputs,
  stages,
  scaling,
  tiles,
  gpu: gpuTimes,
  host,
  batches,
  video,
  regions,
  strokes,
  volumes,
  'volume-quality': volumeQuality,
  cold: coldStart,
  command,
  browser,
  size,
};

const program = new Command('bench')
  .argument('[SECTION...]', `any of ${Object.keys(SECTIONS).join(', ')} (default: all). Parity is always checked first`)
  .option(
    '--peer <NAME=COMMAND>',
    'run COMMAND RGB_FILE WIDTH HEIGHT COUNT, which prints {"ms", "pinnedMs", "kernelMs"}',
    (text, all: Peer[]) => [...all, externalPeer(text)],
    [],
  )
  .option('--photos <FILES>', 'for peers, paper and inputs, with commas between', (text) => text.split(','))
  .option('--volume <FILE[,TRUTH]>', 'for volumes and volume-quality', (text, all: string[]) => [...all, text], [])
  .addOption(new Option('--only <SECTION>').hideHelp())
  .addOption(new Option('--first-call <BACKEND,WIDTH,HEIGHT[,DEPTH]>').hideHelp())
  .parse();
const options = program.opts<{
  peer: Peer[];
  photos?: string[];
  volume: string[];
  only?: string;
  firstCall?: string;
}>();

async function runSection(section: Section): Promise<void> {
  const automatic = await createSegmenter();
  const hardware = automatic.backend === 'webgpu';
  const gpu = hardware ? automatic : await createSegmenter({ backend: 'webgpu' }).catch(() => undefined);
  const setting: Setting = {
    photos: await loadPhotos(),
    scenes: (width, height) => loadScenes(options.photos ?? [], width, height),
    volumeFiles: options.volume,
    cpu: await createSegmenter({ backend: 'cpu', threads: 1 }),
    gpu,
    hardware,
    externalPeers: options.peer,
    folder: mkdtempSync(join(tmpdir(), 'webgpu-slic-bench-')),
    report: (title, header, rows) => console.log(`### ${title}\n\n${markdownTable(header, rows)}`),
  };
  if (section === parity) {
    console.log(`${cpus()[0]?.model}, ${cpus().length} cores, Node ${process.versions.node}.`);
    console.log(
      gpu
        ? `Adapter: ${gpu.adapter}${hardware ? '' : ' (software: its times are no GPU figures)'}.\n`
        : `${automatic.fallbackReason}\n`,
    );
  }
  try {
    await section(setting);
  } finally {
    rmSync(setting.folder, { recursive: true });
  }
}

if (options.firstCall) {
  const [backend, ...sides] = options.firstCall.split(',');
  await firstCall(backend as 'cpu' | 'webgpu', sides.map(Number));
} else if (options.only) await runSection(SECTIONS[options.only] ?? parity);
else {
  const names = program.args.length > 0 ? program.args : Object.keys(SECTIONS);
  for (const name of names) if (!Object.hasOwn(SECTIONS, name)) program.error(`error: there is no section ${name}`);
  // Each gets a process of its own, as each peer does, so that what ran before cannot slow it.
  for (const name of ['parity', ...names]) {
    const { status } = spawnSync(process.execPath, [...process.argv.slice(1), '--only', name], { stdio: 'inherit' });
    if (status !== 0) program.error(`error: the section ${name} failed`);
  }
}
