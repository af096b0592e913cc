import type { Constants } from '../plan/constants.js';
import type { PassSettings } from '../plan/passes.js';

/** What a dispatch needs beside the plan's constants and the pass's settings. */
const DISPATCH_DEFAULTS = {
  /** Threads with work, and how many of them make a row. */
  items: 0,
  across: 1,
  pieceCapacity: 0,
  slotCount: 0,
  /** `scan`: chunks of marks, and the control word that takes their total. */
  chunks: 0,
  totalAt: 0,
  texelFlags: 0,
};

export type DispatchSettings = typeof DISPATCH_DEFAULTS;
type OwnSettings = PassSettings & DispatchSettings;

/** Bytes from one dispatch's parameters to the next: the largest alignment that a device may ask. */
export const PARAMS_BYTES = 256;

/** The uniform struct and its bytes, both made from the same objects' keys, so the two cannot drift. */
export class ParamsLayout {
  readonly wgsl: string;
  private readonly constantNames: (keyof Constants)[];
  private readonly ownNames: (keyof OwnSettings)[];

  constructor(constants: Constants, { stage: _, ...settings }: PassSettings & { stage?: string }) {
    this.constantNames = Object.keys(constants) as (keyof Constants)[];
    this.ownNames = Object.keys({ ...settings, ...DISPATCH_DEFAULTS }) as (keyof OwnSettings)[];
    const fields = [...this.constantNames, ...this.ownNames].map((name) => `${name}: i32`);
    this.wgsl = `struct Params { ${fields.join(', ')} }`;
  }

  /** One block of `PARAMS_BYTES` per dispatch. */
  pack(
    constants: Constants,
    dispatches: { pass: PassSettings; settings: Partial<DispatchSettings> }[],
  ): Int32Array<ArrayBuffer> {
    const words = new Int32Array((dispatches.length * PARAMS_BYTES) / 4);
    const shared = this.constantNames.map((name) => constants[name]);
    dispatches.forEach(({ pass, settings }, index) => {
      const start = (index * PARAMS_BYTES) / 4;
      words.set(shared, start);
      this.ownNames.forEach((name, field) => {
        const value = settings[name as keyof DispatchSettings] ?? pass[name as keyof PassSettings] ?? 0;
        words[start + shared.length + field] = value;
      });
    });
    return words;
  }
}
