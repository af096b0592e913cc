export type SlicErrorCode =
  | 'no-webgpu'
  | 'no-adapter'
  | 'device-lost'
  | 'out-of-memory'
  | 'device-limit'
  | 'gpu-error'
  | 'worker-lost'
  | 'destroyed'
  | 'unreadable-image';

/** A failure that is not a bad argument. The message ends with the remedy. */
export class SlicError extends Error {
  override readonly name = 'SlicError';
  readonly code: SlicErrorCode;

  constructor(code: SlicErrorCode, message: string, options?: ErrorOptions) {
    super(message, options);
    this.code = code;
  }
}

export const isDeviceLimit = (error: unknown): boolean => error instanceof SlicError && error.code === 'device-limit';

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** 'Uint8Array', 'GPUTexture' and so on. Unlike instanceof, it reads no global and crosses realms. */
export function kindOf(value: unknown): string {
  return Object.prototype.toString.call(value).slice(8, -1);
}

function describe(value: unknown): string {
  if (typeof value === 'string') return JSON.stringify(value);
  if (typeof value !== 'object' || value === null) return String(value);
  if (Array.isArray(value) && value.length <= 4) return `[${value.join(', ')}]`;
  return 'length' in value ? `${kindOf(value)} of length ${value.length}` : kindOf(value);
}

/** The one wording of every bad-argument message. */
export function complaint(name: string, allowed: string, value: unknown): string {
  return `${name} must be ${allowed}; got ${describe(value)}`;
}

export function checkNumber(name: string, value: unknown, low: number, high: number, whole = false): number {
  const bounds = high === Infinity ? `of at least ${low}` : `from ${low} to ${high}`;
  const allowed = `${whole ? 'an integer' : 'a number'} ${bounds}`;
  if (typeof value !== 'number') throw new TypeError(complaint(name, allowed, value));
  const fits = value >= low && value <= high && (whole ? Number.isInteger(value) : Number.isFinite(value));
  if (!fits) throw new RangeError(complaint(name, allowed, value));
  return value;
}

export function checkInteger(name: string, value: unknown, low: number, high = Infinity): number {
  return checkNumber(name, value, low, high, true);
}

export function checkChoice<T extends string>(name: string, value: unknown, choices: readonly T[]): T {
  if (choices.includes(value as T)) return value as T;
  const message = complaint(name, `one of ${choices.map((choice) => `'${choice}'`).join(', ')}`, value);
  throw typeof value === 'string' ? new RangeError(message) : new TypeError(message);
}

export function checkType(name: string, value: unknown, holds: boolean, allowed: string): void {
  if (!holds) throw new TypeError(complaint(name, allowed, value));
}

export function checkLength(name: string, value: ArrayLike<unknown>, length: number, meaning: string): void {
  if (value?.length !== length) throw new RangeError(complaint(name, `${length} long (${meaning})`, value));
}

export type Check = (name: string, value: unknown) => void;

export const checkFlag: Check = (name, value) => checkType(name, value, typeof value === 'boolean', 'true or false');

/** Refuses any option that `checks` lacks. `null` marks one that is checked where it is used; `undefined` is a default. */
export function checkOptions(options: unknown, checks: Record<string, Check | null>): void {
  checkType(
    'options',
    options,
    typeof options === 'object' && options !== null && !Array.isArray(options),
    'an object',
  );
  for (const [name, value] of Object.entries(options as object)) {
    if (value === undefined) continue;
    if (!Object.hasOwn(checks, name)) {
      throw new TypeError(`${name} is not an option; the options are ${Object.keys(checks).join(', ')}`);
    }
    checks[name]?.(name, value);
  }
}
