import { readdir } from 'node:fs/promises';
import { join, parse } from 'node:path';
import type { RawImage } from 'webgpu-slic';
import { readImage } from 'webgpu-slic/node';

export interface Annotated {
  name: string;
  image: RawImage;
  /** One label image per annotator. */
  truths: RawImage[];
}

/** Reads a BSDS500 folder, in order of name: images/ID.jpg, and truth/ID-N.png for annotator N. */
export async function readDataset(folder: string): Promise<Annotated[]> {
  const truthFiles = (await readdir(join(folder, 'truth'))).sort();
  const imageFiles = (await readdir(join(folder, 'images'))).filter((file) => !file.startsWith('.')).sort();
  const pictures: Annotated[] = [];
  for (const file of imageFiles) {
    const { name } = parse(file);
    const own = truthFiles.filter((truth) => truth.startsWith(`${name}-`));
    if (own.length === 0) throw new Error(`${file} has no truth in ${join(folder, 'truth')}`);
    const truths = await Promise.all(own.map((truth) => readImage(join(folder, 'truth', truth))));
    pictures.push({ name, image: await readImage(join(folder, 'images', file)), truths });
  }
  return pictures;
}
