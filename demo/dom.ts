export function byId<Element extends HTMLElement = HTMLElement>(id: string): Element {
  return document.getElementById(id) as Element;
}

export function create<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  properties: Partial<HTMLElementTagNameMap[Tag]> = {},
): HTMLElementTagNameMap[Tag] {
  return Object.assign(document.createElement(tag), properties);
}

export function onClick(id: string, listener: () => void): void {
  byId(id).addEventListener('click', listener);
}

export function enable(id: string, enabled: boolean): void {
  byId<HTMLButtonElement>(id).disabled = !enabled;
}

/** Screen readers repeat a status that is written again, even with the same words. */
export function setText(element: Element, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Shows a message, in place of the last on its topic; with no text, takes that one away. */
export function say(topic: 'source' | 'backend' | 'work', text?: string): void {
  const shown = document.getElementById(`message-${topic}`);
  if (shown?.textContent === text) return;
  shown?.remove();
  if (text) byId('messages').append(create('p', { id: `message-${topic}`, textContent: text }));
}
