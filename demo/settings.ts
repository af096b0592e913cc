import type { DrawStyle, MethodName, SegmenterOptions } from 'webgpu-slic';
import { byId } from './dom.js';
import { guardFromScrolling } from './sliders.js';
import type { Effect } from './view/effect.js';

export interface Settings {
  methods: MethodName[];
  superpixels: number;
  compactness: number;
  iterations: number | undefined;
  /** The step to stop at, counted from 1; 0 for the finished result. */
  step: number;
  steadiness: number;
  style: DrawStyle;
  effect: Effect;
  backend: NonNullable<SegmenterOptions['backend']>;
}

const VIEWS: Record<string, DrawStyle> = {
  boundaries: {},
  mosaic: { fill: 'mean' },
  glass: { fill: 'mean', boundaries: [20, 20, 24] },
  ids: { fill: 'id', opacity: 0.8 },
  centers: { centers: true, boundaries: [255, 255, 255, 150] },
  plain: { boundaries: false },
};

type Control = HTMLInputElement | HTMLSelectElement;

const form = byId<HTMLFormElement>('settings');
const controls = [...form.querySelectorAll<Control>('[name]')];
const defaults = controls.map(({ value }) => value);

export function urlValue(name: string): string | null {
  return new URLSearchParams(location.search).get(name);
}

/** The benchmark page hands its query back, in its link to this one. */
export function keepInUrl(values: Record<string, string | undefined>): void {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(values)) {
    if (value === undefined) url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  history.replaceState(null, '', url);
  byId<HTMLAnchorElement>('to-benchmark').search = url.search;
}

function showValues(): void {
  for (const control of controls) {
    const shown = control.parentElement?.querySelector('.value');
    if (!shown) continue;
    shown.textContent = (control.value === '0' && control.dataset.zero) || control.value;
    control.ariaValueText = shown.textContent;
  }
}

/** Takes the controls from the URL, and keeps them there. */
export function watchSettings(onChange: () => void): void {
  for (const control of controls) {
    const value = urlValue(control.name);
    const fits =
      'options' in control
        ? [...control.options].some((option) => option.value === value)
        : /^[\d.]+$/.test(value ?? '');
    if (fits) control.value = value as string;
  }
  for (const slider of document.querySelectorAll<HTMLInputElement>('[type=range]')) guardFromScrolling(slider);
  const changed = (): Record<string, string | undefined> =>
    Object.fromEntries(controls.map(({ name, value }, index) => [name, value === defaults[index] ? undefined : value]));
  showValues();
  keepInUrl(changed());
  form.addEventListener('input', () => {
    showValues();
    onChange();
  });
  // Browsers limit how often the URL may change, so not while a slider is dragged.
  form.addEventListener('change', () => keepInUrl(changed()));
}

export function setSetting(name: string, value: number): void {
  const control = byId<Control>(name);
  control.value = String(value);
  for (const type of ['input', 'change']) control.dispatchEvent(new Event(type, { bubbles: true }));
}

export function limitSetting(name: string, most: number): void {
  const slider = byId<HTMLInputElement>(name);
  if (slider.max === String(most)) return;
  slider.max = String(most);
  showValues();
}

/** A control that could have no effect is disabled, and the note beside it says why. */
export function setAvailable(name: string, available: boolean): void {
  byId<Control>(name).disabled = !available;
  byId(`${name}-note`).hidden = available;
}

export function readSettings(): Settings {
  const values = Object.fromEntries(controls.map(({ name, value }) => [name, value]));
  return {
    methods: [values.method, values.compare].filter(Boolean) as MethodName[],
    superpixels: Number(values.count),
    compactness: Number(values.compactness),
    iterations: Number(values.iterations) || undefined,
    step: Number(values.step),
    steadiness: Number(values.steadiness),
    style: VIEWS[values.view],
    effect: values.effect as Effect,
    backend: values.backend as Settings['backend'],
  };
}
