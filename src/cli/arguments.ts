import { Command, InvalidArgumentError, Option } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { METHOD_NAMES, type SegmenterOptions, type SegmentOptions } from '../base/options.js';
import type { Range, Spacing } from '../base/types.js';
import type { ReadOptions } from '../node/types.js';
import { FORMATS, type FormatName } from './formats.js';
import type { IfExists } from './save.js';

export interface Arguments {
  paths: string[];
  options: SegmentOptions;
  backend: SegmenterOptions['backend'];
  threads: number | 'auto';
  /** Which bands and level to read. */
  read: ReadOptions;
  mask: string | undefined;
  out: string;
  recursive: boolean;
  /** The folder that `out` mirrors. */
  root: string | undefined;
  write: FormatName[];
  ifExists: IfExists;
  tolerance: number;
  json: boolean;
}

const EXAMPLES = `
Examples:
  webgpu-slic photos/ --superpixels 1000 --write npy,overlay --out results
  webgpu-slic head.nii.gz --superpixels 5000 --write nii,overlay
  webgpu-slic scene.tif --bands 8,4,3 --region-size 20 --write fgb,tif
  webgpu-slic slide.svs --level 1 --region-size 64 --write tif,geojson`;

function number(text: string): number {
  if (text.trim() === '' || !Number.isFinite(Number(text))) throw new InvalidArgumentError('It must be a number.');
  return Number(text);
}

function levelNumber(text: string): number {
  if (!/^\d+$/.test(text)) throw new InvalidArgumentError('It must be a whole number; 0 is the full size.');
  return Number(text);
}

function spacing(text: string): Spacing {
  const [x, y, ...rest] = text.split(',').map(number);
  if (y === undefined || rest.length > 1) throw new InvalidArgumentError('It must be X,Y or X,Y,Z, such as 1,1,4.');
  return rest.length ? [x, y, rest[0]] : [x, y];
}

// Repeats of a flag that takes a list add up.

function ranges(text: string, earlier: Range[] = []): Range[] {
  const ends = text.split(',').map(number);
  if (ends.length % 2) throw new InvalidArgumentError('It must be LOW,HIGH, or one such pair for each band.');
  return [...earlier, ...Array.from({ length: ends.length / 2 }, (_, at): Range => [ends[2 * at], ends[2 * at + 1]])];
}

function bandList(text: string, earlier: number[] = []): number[] {
  const bands = text.split(',').map(Number);
  if (!bands.every((band) => Number.isInteger(band) && band >= 1))
    throw new InvalidArgumentError('It must be band numbers, counted from 1, such as 4,3,2.');
  return [...earlier, ...bands];
}

function formats(text: string, earlier: FormatName[] = []): FormatName[] {
  const names = text.split(',').map((name) => name.trim().toLowerCase());
  if (!names.every((name) => Object.hasOwn(FORMATS, name)))
    throw new InvalidArgumentError(`The formats are ${Object.keys(FORMATS).join(', ')}.`);
  return [...new Set([...earlier, ...(names as FormatName[])])];
}

/** Prints help, or an error, and exits where the arguments call for it. */
export function parseArguments(argv: string[]): Arguments {
  const command = new Command('webgpu-slic')
    .description('Splits images, maps and slides into superpixels, and volumes into supervoxels.')
    .version(manifest.version)
    .argument('<IMAGE...>', 'pictures, TIFFs, SVS slides or NIfTI volumes, or folders of them')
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
    .option('--range <LOW,HIGH>', 'the range of the samples; or a pair for each band', ranges)
    .option('--bands <LIST>', 'which bands to read, counted from 1 (default: all)', bandList)
    .option('--level <N>', "which level of a slide's or map's pyramid (default: 0, the full size)", levelNumber)
    .option('--spacing <LIST>', "the size of a pixel or voxel, as X,Y or X,Y,Z (default: the file's own)", spacing)
    .option('--nodata <VALUE>', "the value of missing pixels (default: the file's own)", (text) =>
      /^nan$/i.test(text) ? Number.NaN : number(text),
    )
    .addOption(new Option('--backend <B>', 'where to run').choices(['auto', 'webgpu', 'cpu']).default('auto'))
    .option(
      '--threads <N>',
      'CPU threads, or "auto" for every core',
      (text) => (text === 'auto' ? text : number(text)),
      'auto',
    )
    .option('--mask <FILE>', 'leave out the pixels or voxels that are 0 in FILE; "alpha" for the transparent ones')
    .option('--out <DIR>', 'where to write', '.')
    .option('--recursive', 'take subfolders too, and mirror them under --out', false)
    .addOption(
      new Option('--root <DIR>', 'the folder that --out mirrors, for a run on part of a tree').implies({
        recursive: true,
      }),
    )
    .option('--write <FORMATS>', `any of ${Object.keys(FORMATS).join(',')} (default: overlay)`, formats)
    .addOption(new Option('--overwrite', 'replace files whose content differs').conflicts('skipExisting'))
    .option('--skip-existing', 'write only the outputs that are missing')
    .option('--tolerance <PIXELS>', 'simplify the outlines in svg, geojson and fgb', number, 0)
    .option('--json', 'print one JSON object per file', false)
    .addHelpText('after', EXAMPLES)
    .showHelpAfterError('Run webgpu-slic --help for the options.')
    .parse(argv);
  const {
    backend,
    threads,
    bands,
    level,
    range,
    mask,
    out,
    recursive,
    root,
    write = ['overlay'],
    overwrite,
    skipExisting,
    tolerance,
    json,
    ...rest
  } = command.opts();
  const options = { ...rest, range: range?.length === 1 ? range[0] : range };
  const ifExists = overwrite ? 'overwrite' : skipExisting ? 'keep' : 'refuse';
  return {
    paths: command.args,
    options,
    backend,
    threads,
    read: { bands, level },
    mask,
    out,
    recursive,
    root,
    write,
    ifExists,
    tolerance,
    json,
  };
}
