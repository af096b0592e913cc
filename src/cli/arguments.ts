import { Command, InvalidArgumentError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import type { SegmenterOptions, SegmentOptions } from '../options.js';
import { METHOD_NAMES } from '../plan/methods.js';
import { FORMATS, type FormatName } from './formats.js';

export interface Arguments {
  paths: string[];
  options: SegmentOptions;
  backend: SegmenterOptions['backend'];
  mask: string | undefined;
  out: string;
  write: FormatName[];
  tolerance: number;
  json: boolean;
}

function number(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

/** Repeats of the flag add up. */
function formats(text: string, earlier: FormatName[] = []): FormatName[] {
  const names = text.split(',').map((name) => name.trim().toLowerCase());
  if (!names.every((name) => Object.hasOwn(FORMATS, name)))
    throw new InvalidArgumentError(`The formats are ${Object.keys(FORMATS).join(', ')}.`);
  return [...new Set([...earlier, ...(names as FormatName[])])];
}

/** Prints help, or an error, and exits where the arguments call for it. */
export function parseArguments(argv: string[]): Arguments {
  const command = new Command('webgpu-slic')
    .description('Splits images into superpixels.')
    .version(manifest.version)
    .argument('<IMAGE...>', 'image files, or folders of them')
    .addOption(
      new Option('--superpixels <N>', 'how many regions (default: 400)').argParser(number).conflicts('regionSize'),
    )
    .option('--region-size <S>', 'the grid step in pixels, instead', number)
    .addOption(new Option('--method <M>', 'the method').choices(METHOD_NAMES).default('fast'))
    .option('--compactness <R>', 'higher is more regular; or "adaptive" (default: 10)', (text) =>
      text === 'adaptive' ? text : number(text),
    )
    .option('--iterations <N>', "searches (default: the method's own)", number)
    .option('--min-region-size <PIXELS>', 'merge smaller regions away', number)
    .option('--sigma <PIXELS>', 'smooth the image first', number)
    .addOption(new Option('--color-space <SPACE>', '"raw" takes every channel as data').choices(['lab', 'raw']))
    .option('--range <LOW,HIGH>', 'the range of the samples', (text) => text.split(',').map(number))
    .addOption(new Option('--backend <B>', 'where to run').choices(['auto', 'webgpu', 'cpu']).default('auto'))
    .option('--mask <FILE>', 'leave out the pixels that are black in FILE; "alpha" for the transparent ones')
    .option('--out <DIR>', 'where to write', '.')
    .option('--write <FORMATS>', `any of ${Object.keys(FORMATS).join(',')} (default: overlay)`, formats)
    .option('--tolerance <PIXELS>', 'simplify svg and geojson outlines', number, 0)
    .option('--json', 'print one JSON object per file', false)
    .showHelpAfterError('Run webgpu-slic --help for the options.')
    .parse(argv);
  const { backend, mask, out, write = ['overlay'], tolerance, json, ...options } = command.opts();
  return { paths: command.args, options, backend, mask, out, write, tolerance, json };
}
