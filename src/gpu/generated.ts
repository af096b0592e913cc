// WGSL that is generated from the TypeScript that defines it, so the two cannot drift.

/** A constant for each number of a module or a record. */
export function wgslConstants(values: object): string {
  const numbers = Object.entries(values).filter(([, value]) => typeof value === 'number');
  return numbers.map(([name, value]) => `const ${name} = ${value};`).join('\n');
}

/** A uniform struct of 32-bit integers, with a field for each of `template`'s. */
export class UniformLayout<Values extends Record<string, number>> {
  readonly wgsl: string;
  private readonly places: Map<string, number>;

  constructor(name: string, type: 'i32' | 'u32', template: Values) {
    const fields = Object.keys(template);
    this.wgsl = `struct ${name} { ${fields.map((field) => `${field}: ${type}`).join(', ')} }`;
    this.places = new Map(fields.map((field, place) => [field, place]));
  }

  /** Sets the given fields of the struct that starts at word `start`. */
  write(words: Int32Array, start: number, values: Partial<Values>): void {
    for (const field in values) {
      const place = this.places.get(field);
      if (place !== undefined) words[start + place] = values[field] ?? 0;
    }
  }
}
