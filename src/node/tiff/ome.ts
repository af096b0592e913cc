// What an OME-TIFF's XML says that its directories are.
import type { XmlElement } from '@rgrove/parse-xml';
import type { GeoTIFFImage } from 'geotiff';
import { damaged, unreadable } from '../image-file.js';
import { type Length, statedSpacing } from '../spacing.js';
import { childrenOf, parseXml } from '../xml.js';
import { type Axes, type Description, planeCount, planeIndex, unknownAxes } from './axes.js';

type Place = Parameters<typeof planeIndex>[1];

interface Plane extends Place {
  page: GeoTIFFImage;
}

/** Only those in this file: a set may be spread over many. */
function planesOf(pixels: XmlElement, chain: GeoTIFFImage[], uuid: string | undefined): Plane[] {
  const { DimensionOrder = 'XYZCT', SizeZ, SizeC, SizeT } = pixels.attributes;
  if (!/^XY(?=.*Z)(?=.*C)(?=.*T)...$/.test(DimensionOrder)) throw damaged(`its DimensionOrder is ${DimensionOrder}`);
  const samples = Number(childrenOf(pixels, 'Channel')[0]?.attributes.SamplesPerPixel ?? chain[0].getSamplesPerPixel());
  const sizes = { Z: Number(SizeZ), C: Math.ceil(Number(SizeC) / samples), T: Number(SizeT) };
  const fastestFirst = [...DimensionOrder.slice(2)] as (keyof Place)[];
  const axes: Axes = fastestFirst.map((name): Axes[number] => [name, sizes[name] || 1]).reverse();
  const planes: Plane[] = [];
  for (const entry of childrenOf(pixels, 'TiffData')) {
    const [owner] = childrenOf(entry, 'UUID');
    if (uuid && owner && owner.text.trim() !== uuid) continue;
    const { IFD, FirstZ = 0, FirstC = 0, FirstT = 0, PlaneCount = IFD ? 1 : chain.length } = entry.attributes;
    const first = planeIndex(axes, { Z: Number(FirstZ), C: Number(FirstC), T: Number(FirstT) });
    const start = Number(IFD ?? 0);
    const count = Math.min(Number(PlaneCount), planeCount(axes) - first);
    for (const [step, page] of chain.slice(start, start + count).entries()) {
      const plane = { page, Z: 0, C: 0, T: 0 };
      let rest = first + step;
      for (const name of fastestFirst) {
        plane[name] = rest % (sizes[name] || 1);
        rest = Math.floor(rest / (sizes[name] || 1));
      }
      planes.push(plane);
    }
  }
  return planes;
}

/** The first image in the file, with its pages in the order of its axes. */
export async function describeOme(
  text: string,
  chain: GeoTIFFImage[],
): Promise<(Description & { pages: GeoTIFFImage[] }) | undefined> {
  if (!/<(\w+:)?OME[\s>]/.test(text)) return undefined;
  const root = await parseXml(text);
  const [image, ...others] = childrenOf(root, 'Image')
    .flatMap((element) => childrenOf(element, 'Pixels'))
    .map((pixels) => ({ pixels, planes: planesOf(pixels, chain, root.attributes.UUID) }))
    .filter(({ planes }) => planes.length);
  if (!image) throw unknownAxes('its axes in another file');
  const areaOf = ([{ page }]: Plane[]): number => page.getWidth() * page.getHeight();
  // Smaller ones are labels, thumbnails and the like.
  const peers = others.filter(({ planes }) => areaOf(planes) >= areaOf(image.planes));
  if (peers.length) throw unreadable(`The file has ${peers.length + 1} OME images. Save each as a file of its own.`);

  const planes = image.planes.sort((a, b) => a.Z - b.Z || a.T - b.T || a.C - b.C);
  const axes = (['Z', 'T', 'C'] as const).map((name): Axes[number] => [
    name,
    new Set(planes.map((plane) => plane[name])).size,
  ]);
  const slices = planes[planes.length - 1].Z - planes[0].Z + 1;
  const places = new Set(planes.map(({ Z, T, C }) => [Z, T, C].join()));
  if (planeCount(axes) !== planes.length || places.size < planes.length || slices !== axes[0][1])
    throw damaged('some of its OME planes are missing');
  const { attributes } = image.pixels;
  const sides = [...'XYZ'].map(
    (axis): Length => [Number(attributes[`PhysicalSize${axis}`]), attributes[`PhysicalSize${axis}Unit`] ?? 'µm'],
  );
  return { axes, pages: planes.map(({ page }) => page), ...statedSpacing(sides) };
}
