/** In CSS pixels: a finger that has gone this far sideways is sliding. */
const SLIDE_DISTANCE = 8;

/** Browsers move a slider to a finger before they know that it scrolls. This holds the value until it slides or taps. */
export function guardFromScrolling(slider: HTMLInputElement): void {
  let touch: { x: number; y: number; before: string; wanted: string } | undefined;
  const accept = (): void => {
    if (!touch) return;
    slider.value = touch.wanted;
    touch = undefined;
    for (const type of ['input', 'change']) slider.dispatchEvent(new Event(type, { bubbles: true }));
  };
  slider.addEventListener('pointerdown', ({ pointerType, x, y }) => {
    touch = pointerType === 'touch' ? { x, y, before: slider.value, wanted: slider.value } : undefined;
  });
  slider.addEventListener('pointermove', ({ x, y }) => {
    if (touch && Math.abs(x - touch.x) > Math.max(Math.abs(y - touch.y), SLIDE_DISTANCE)) accept();
  });
  // A scroll cancels the pointer instead, and its touch goes on until the finger lifts.
  slider.addEventListener('pointerup', accept);
  for (const type of ['touchend', 'touchcancel'])
    slider.addEventListener(type, () => setTimeout(() => (touch = undefined)));
  const holdValue = (event: Event): void => {
    if (!touch) return;
    touch.wanted = slider.value;
    slider.value = touch.before;
    event.stopImmediatePropagation();
  };
  slider.addEventListener('input', holdValue, { capture: true });
}
