// Which of a TIFF's directories are the image, and how they stack.
import type { GeoTIFFImage } from 'geotiff';
import { damaged, severalPlanes, unreadable } from '../image-file.js';
import { type Description, describeImageJ, describeShaped, planeCount, sizeAlong, unknownAxes } from './axes.js';
import { depthOf, isMask, isReduced, numbersOf, pixelKey, sizeKey, textOf } from './directories.js';
import { hasMapTags } from './georeferencing.js';
import { describeOme } from './ome.js';
import { isScaledCopy } from './pyramid.js';

/** MetaMorph's tag, with one rational for each plane. */
const UIC2 = 33629;

export interface Stack extends Description {
  /** The directories of the image at full size. A plain image has one. */
  pages: GeoTIFFImage[];
  /** The rest of the main chain: overviews, masks, thumbnails and the like. */
  others: GeoTIFFImage[];
  /** Whether ImageJ or OME describes it. Their palettes only tint the display. */
  isFromMicroscope: boolean;
  isAperioSlide: boolean;
}

async function pagesLike(first: GeoTIFFImage, pages: GeoTIFFImage[]): Promise<GeoTIFFImage[]> {
  const keys = await Promise.all([first, ...pages].map(async (page) => `${sizeKey(page)} ${await pixelKey(page)}`));
  return pages.filter((_, index) => keys[index + 1] === keys[0]);
}

/** Slide scanners do not flag their levels, nor the thumbnail and label, which are in strips. */
function accompanies(first: GeoTIFFImage, other: GeoTIFFImage): boolean {
  const isSmaller = other.getWidth() * other.getHeight() < first.getWidth() * first.getHeight();
  return first.isTiled && isSmaller && (!other.isTiled || isScaledCopy(other, first));
}

/** A description counts only if it fits the planes that are there: programs copy descriptions to what they cut out. */
function fitDescription(description: Description | undefined, pages: number, depth: number): Description | undefined {
  if (!description) return undefined;
  const { axes, mayBeContiguous } = description;
  const planes = planeCount(axes);
  if (planes === pages * depth || (mayBeContiguous && pages * depth === 1)) return description;
  if (pages * depth > 1 && planes > sizeAlong(axes, 'Z'))
    throw damaged(`its description lists ${planes} planes, and it has ${pages * depth}`);
  return undefined;
}

function describePlain(text: string, pages: GeoTIFFImage[], depth: number): Description {
  if (pages.length > 1 && depth > 1) throw unknownAxes(`${pages.length} pages of ${depth} slices each`);
  // Akoya's slides have a page for each stain.
  return { axes: [[text.includes('<PerkinElmer-QPI') ? 'C' : 'Z', pages.length * depth]] };
}

export async function findStack(chain: GeoTIFFImage[]): Promise<Stack> {
  const unflagged = chain.filter((directory) => !isReduced(directory) && !isMask(directory));
  const [first = chain[0]] = unflagged;
  if (!unflagged.length && first.fileDirectory.hasTag('SubIFDs'))
    throw unreadable('This is a camera raw file, or another with only a preview in view. Export it as a plain TIFF.');
  const metaMorphPlanes = (await numbersOf(first, UIC2)).length / 2;
  if (metaMorphPlanes > 1) throw severalPlanes(metaMorphPlanes, 'planes in a MetaMorph stack');

  const text = await textOf(first, 'ImageDescription');
  const ome = unflagged.length > 1 ? await describeOme(text, chain) : undefined;
  if (ome) {
    if ((await pagesLike(ome.pages[0], ome.pages)).length < ome.pages.length) throw damaged('its OME planes differ');
    const others = chain.filter((directory) => isReduced(directory) || isMask(directory));
    return { ...ome, others, isFromMicroscope: true, isAperioSlide: false };
  }

  const isAperioSlide = text.startsWith('Aperio') && first.isTiled;
  const alike = unflagged.length > 1 ? await pagesLike(first, unflagged) : [first];
  // A small slide's thumbnail may be as large as the slide.
  const pages = isAperioSlide ? alike.filter((page) => page.isTiled) : alike;
  const depth = await depthOf(first);
  const imageJ = await describeImageJ(text, first);
  const shaped = unflagged.length * depth > 1 || text.includes('truncated');
  const stated = fitDescription(
    imageJ ?? (shaped ? describeShaped(text, first, depth) : undefined),
    pages.length,
    depth,
  );
  const isPage = new Set(pages);
  const strays = unflagged.filter((page) => !isPage.has(page) && !accompanies(first, page));
  const isStatedStack = stated && planeCount(stated.axes) > 1;
  if (!isAperioSlide && strays.some((page) => !isStatedStack || page.getWidth() >= first.getWidth()))
    throw severalPlanes(unflagged.length, 'pages of different sizes or kinds');
  if (!isStatedStack && pages.length > 1 && hasMapTags(first)) throw severalPlanes(pages.length, 'georeferenced pages');
  return {
    ...(stated ?? describePlain(text, pages, depth)),
    pages,
    others: chain.filter((directory) => !isPage.has(directory)),
    isFromMicroscope: !!imageJ,
    isAperioSlide,
  };
}
