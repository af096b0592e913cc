// The program of each thread of a long batch, which does whole files.

import { makeCreateSegmenter } from '../api/segmenter.js';
import { nodePlatform } from '../node/platform.js';
import { type FileResult, type FileTask, segmentFile } from './segment-file.js';

const segmenter = makeCreateSegmenter(nodePlatform)({ backend: 'cpu', threads: 1 });

export default async (task: FileTask): Promise<FileResult> => segmentFile(task, await segmenter);
