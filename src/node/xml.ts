import type { XmlElement } from '@rgrove/parse-xml';

/** The root element. The parser is loaded only when XML is met. */
export async function parseXml(text: string): Promise<XmlElement> {
  const parser = await import('@rgrove/parse-xml');
  return parser.parseXml(text, { ignoreUndefinedEntities: true }).root as XmlElement;
}

/** The child elements of this name, with any namespace prefix. */
export function childrenOf(parent: XmlElement | undefined, name: string): XmlElement[] {
  const children = parent?.children ?? [];
  return children.filter(
    (child): child is XmlElement => 'attributes' in child && child.name.split(':').at(-1) === name,
  );
}
