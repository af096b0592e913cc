export type Cell = string | number | undefined;

/** Three significant digits, without an exponent. */
export function figure(value: number): string {
  return value >= 100 ? Math.round(value).toLocaleString('en') : value.toPrecision(3);
}

export function markdownTable(header: string[], rows: Cell[][]): string {
  const text = (cell: Cell): string => (typeof cell === 'number' ? figure(cell) : (cell ?? ''));
  return `${[header, header.map(() => '---'), ...rows].map((row) => `| ${row.map(text).join(' | ')} |`).join('\n')}\n`;
}
