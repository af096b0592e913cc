import type { DrawStyle, MethodName, SegmenterOptions } from 'webgpu-slic';
import { byId } from './dom.js';

export interface Settings {
  methods: MethodName[];
  superpixels: number;
  compactness: number;
  iterations: number | undefined;
  /** The iteration to stop at and show unmerged; 0 for the finished result. */
  step: number;
  steadiness: number;
  style: DrawStyle;
  backend: NonNullable<SegmenterOptions['backend']>;
}

const VIEWS: Record<string, DrawStyle> = {
  boundaries: {},
  mosaic: { fill: 'mean' },
  glass: { fill: 'mean', boundaries: [20, 20, 24] },
  ids: { fill: 'id', opacity: 0.8 },
  centers: { centers: true, boundaries: [255, 255, 255, 150] },
};

type Control = HTMLInputElement | HTMLSelectElement;

const form = byId<HTMLFormElement>('settings');
const controls = [...form.querySelectorAll<Control>('[name]')];
const defaults = controls.map(({ value }) => value);

export function urlValue(name: string): string | null {
  return new URLSearchParams(location.search).get(name);
}

export function keepInUrl(values: Record<string, string | undefined>): void {
  const url = new URL(location.href);
  for (const [name, value] of Object.entries(values)) {
    if (value === undefined) url.searchParams.delete(name);
    else url.searchParams.set(name, value);
  }
  history.replaceState(null, '', url);
}

function showValues(): void {
  for (const control of controls) {
    const output = control.parentElement?.querySelector('output');
    if (output) output.textContent = (control.value === '0' && control.dataset.zero) || control.value;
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
  showValues();
  form.addEventListener('input', () => {
    showValues();
    onChange();
  });
  // Browsers limit how often the URL may change, so not while a slider is dragged.
  form.addEventListener('change', () => {
    keepInUrl(
      Object.fromEntries(
        controls.map(({ name, value }, index) => [name, value === defaults[index] ? undefined : value]),
      ),
    );
  });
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
    backend: values.backend as Settings['backend'],
  };
}
